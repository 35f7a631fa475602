package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.writers.KnownWriter;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.WriterInference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rule by which a watched topic's records are in place or not. */
final class WatchedRule {

  private @Nullable Rule rule;
  private boolean hasWritten;

  /** The other writers that a baseline accepts. */
  private List<Hashed> accepted = List.of();

  /** Schemes that have placed every sampled key just as the expected one does. */
  private final List<Scheme> rivals = new ArrayList<>();

  WatchedRule(WatchSettings settings, int partitions) {

    List<Hashed> known =
        settings.known().stream().map(KnownWriter::rule).filter(Objects::nonNull).toList();
    Scheme named = settings.expected();
    if (named != null) {
      rule =
          new Hashed(named, partitions, known.isEmpty() ? PlainKeys.CODEC : known.get(0).codec());
    } else if (!known.isEmpty()) {
      rule = known.get(0);
      accepted = known;
    }
    hasWritten = known.contains(rule);
  }

  @Nullable Rule rule() {
    return rule;
  }

  boolean hasWritten() {
    return hasWritten;
  }

  /** Takes the writer of the topic's recent records, unless another one is expected. */
  void learn(WriterInference writers) {
    if (rule != null) {
      writers.sure().forEach(this::confirm);
      return;
    }
    InferredWriter usual =
        writers.sure().stream()
            .filter(InferredWriter::active)
            .max(
                Comparator.comparing((InferredWriter writer) -> writer.fits(Schemes.MURMUR2))
                    .thenComparingInt(InferredWriter::partitions)
                    .thenComparingLong(InferredWriter::records))
            .orElse(null);
    if (usual != null) {
      rule = Hashed.of(usual);
      rivals.addAll(usual.alsoFits());
    } else if (writers.currentRule() instanceof Rule.IdModulo modulo && !writers.leavesTooMuch()) {
      rule = modulo;
    }
    hasWritten = rule != null;
  }

  /**
   * Notes a sure writer. The expected scheme is followed to a higher count, or to its keys' layout.
   */
  void confirm(InferredWriter writer) {
    if (rule instanceof Hashed old && writer.fits(old.scheme())) {
      KeyCodec codec = Hashed.of(writer).codec();
      if (!hasWritten || codec == old.codec()) {
        rule = new Hashed(old.scheme(), Math.max(old.partitions(), writer.partitions()), codec);
        hasWritten = true;
      }
    }
  }

  /** A writer that used all partitions will use the new ones too. */
  void grow(int from, int to) {
    if (rule instanceof Hashed old && old.partitions() == from) {
      rule = new Hashed(old.scheme(), to, old.codec());
    } else if (rule instanceof Rule.IdModulo) {
      rule = null;
    }
  }

  boolean isMisplaced(RecordView record) {
    if (rule == null || fits(rule, record)) {
      return false;
    }
    for (Hashed other : accepted) {
      if (fits(other, record)) {
        return false;
      }
    }
    for (Scheme rival : rivals) {
      if (fits(with(rival), record)) {
        // The first key on which the two differ shows which of them has been writing.
        rule = with(rival);
        rivals.remove(rival);
        return false;
      }
    }
    return !record.isRepair();
  }

  /** Drops the rivals that would have put a well-placed record elsewhere. */
  void ruleOutRivals(RecordView placed) {
    if (!rivals.isEmpty()) {
      rivals.removeIf(rival -> !fits(with(rival), placed));
    }
  }

  boolean isAccepted(Hashed writer) {
    return writer.equals(rule) || accepted.contains(writer);
  }

  static boolean fits(Rule rule, RecordView record) {
    return rule.fits(record.keyArray, record.keyOffset, record.keyLength, record.partition);
  }

  private Hashed with(Scheme scheme) {
    Hashed expected = (Hashed) requireNonNull(rule);
    return new Hashed(scheme, expected.partitions(), expected.codec());
  }
}

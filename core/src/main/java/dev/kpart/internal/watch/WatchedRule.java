package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.writers.Expectation;
import dev.kpart.internal.writers.ExpectedWriter;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.WriterInference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rule by which a watched topic's records are in place or not. */
final class WatchedRule {

  private final Expectation expectation;
  private @Nullable Rule rule;
  private boolean hasWritten;

  /** The other writers that a baseline accepts. */
  private final List<Hashed> accepted;

  /** Schemes that have placed every sampled key just as the expected one does. */
  private final List<Scheme> rivals = new ArrayList<>();

  WatchedRule(WatchSettings settings, int partitions) {

    expectation = settings.before().expectation(settings.expected());
    Hashed told = expectation.rule(partitions);
    // A topic that was created again may have fewer partitions.
    rule =
        told == null
            ? null
            : new Hashed(told.scheme(), Math.min(told.partitions(), partitions), told.codec());
    accepted = settings.expected() == null ? expectation.knownRules() : List.of();
  }

  @Nullable Rule rule() {
    return rule;
  }

  boolean hasWritten() {
    return hasWritten;
  }

  /** Takes the expected writer of some of the topic's records, unless that is settled. */
  void learn(WriterInference writers) {
    Rule seen = rule == null ? ExpectedWriter.of(writers, expectation) : null;
    if (seen instanceof Hashed hashed) {
      boolean isKnown = accepted.isEmpty() || accepted.stream().anyMatch(hashed::hashesLike);
      writers.sure().stream()
          .filter(writer -> Hashed.of(writer).hashesLike(hashed))
          .reduce((earlier, later) -> later)
          .ifPresent(
              writer -> {
                rule = isKnown ? hashed : accepted.get(0);
                rivals.addAll(isKnown ? writer.alsoFits() : List.of());
              });
    } else if (seen instanceof Rule.IdModulo && !writers.leavesTooMuch()) {
      rule = seen;
      hasWritten = true;
    }
    writers.sure().forEach(this::confirm);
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
    if (rule == null || rule.fits(record)) {
      return false;
    }
    for (Hashed other : accepted) {
      if (other.fits(record)) {
        return false;
      }
    }
    for (Scheme rival : rivals) {
      if (with(rival).fits(record)) {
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
      rivals.removeIf(rival -> !with(rival).fits(placed));
    }
  }

  boolean isAccepted(Hashed writer) {
    return writer.equals(rule) || accepted.contains(writer);
  }

  private Hashed with(Scheme scheme) {
    Hashed expected = (Hashed) requireNonNull(rule);
    return new Hashed(scheme, expected.partitions(), expected.codec());
  }
}

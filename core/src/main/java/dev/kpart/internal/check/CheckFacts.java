package dev.kpart.internal.check;

import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.Fact;
import dev.kpart.internal.audit.HotKeys;
import dev.kpart.internal.audit.LookalikeKeys;
import dev.kpart.internal.audit.Paused;
import dev.kpart.internal.audit.PlaceholderKeys;
import dev.kpart.internal.audit.StaleTwins;
import dev.kpart.internal.audit.StrandedValues;
import dev.kpart.internal.audit.ZombieKeys;
import dev.kpart.internal.keys.FormCount;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.KnownWriter;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.UnexplainedRows;
import dev.kpart.internal.writers.WriterInference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a check needs to know of an audited topic. It is small, since a check keeps one for each.
 *
 * @param active the schemes that surely write now
 * @param hasOtherWriter whether something that is no known scheme does
 * @param unnamed if no writer could be named, some of the keys
 * @param misplacingEnded null unless records were misplaced, and no longer are
 * @param spellingsEnded for each kind of lookalike of which one spelling is out of use
 * @param main the writer that the others are judged by, if it is a known scheme
 * @param sizes of the findings that have one, by code
 * @param sampled whether some records were left out to keep within the budget
 */
public record CheckFacts(
    List<InferredWriter> active,
    boolean hasOtherWriter,
    List<KeyOnPartition> unnamed,
    @Nullable Ended misplacingEnded,
    Map<KeyDifference, Ended> spellingsEnded,
    @Nullable CrowdedPartition skew,
    @Nullable KnownWriter main,
    Size misplacing,
    Map<String, Size> sizes,
    KeyMix keys,
    boolean sampled) {
  /** A spelling is out of use once the other has gone on for this long without it. */
  private static final Duration QUIET = Duration.ofHours(1);

  private static final int MOST_UNNAMED = 30;
  private static final int FEWEST_MISFITS = 3;

  public static CheckFacts of(
      AuditFacts audit, FormCount newest, KeyDecoder decoder, boolean sampled, Instant now) {
    WriterInference writers = audit.writers;
    CrowdedPartition skew = CrowdedPartition.of(audit);
    // A sample holds fewer of each key's records, and so shows fewer keys to be affected.
    long keys = sampled ? 0 : writers.totals.keys;
    // A writer that has just been stopped still counts as active in an audit, but not here.
    boolean paused = audit.has(Paused.class);
    return new CheckFacts(
        audit.namedWriters().stream()
            .filter(writer -> writer.active() && !writer.tentative())
            .filter(writer -> !paused || Hashed.of(writer).equals(audit.expectedRule()))
            .toList(),
        !paused && hasOtherWriter(writers),
        writers.totals.sample.items().stream()
            .limit(writers.sure().isEmpty() ? MOST_UNNAMED : 0)
            .toList(),
        misplacingEnded(audit, paused, now),
        spellingsEnded(audit),
        skew,
        audit.expectedRule() instanceof Hashed rule ? KnownWriter.of(rule) : null,
        new Size(
            Size.share(audit.misplacedRecords(), writers.totals.records.total()),
            Size.share(writers.splitKeys(), keys)),
        sizes(audit, keys, skew),
        KeyMix.of(newest, writers.totals, decoder),
        sampled);
  }

  /** Returns who is writing now; empty if that cannot be told. */
  public List<KnownWriter> writers() {
    return Stream.concat(
            active.stream().map(KnownWriter::of),
            hasOtherWriter ? Stream.of(KnownWriter.OTHER) : Stream.empty())
        .sorted(Comparator.comparing(KnownWriter::toString))
        .toList();
  }

  /** Returns those that are writing now and are not among the known ones, if any are known. */
  public List<KnownWriter> writersBeyond(List<KnownWriter> known) {
    if (known.isEmpty()) {
      return List.of();
    }
    List<KnownWriter> beyond = new ArrayList<>();
    active.stream()
        .filter(writer -> known.stream().noneMatch(old -> old.couldBe(writer)))
        .map(KnownWriter::of)
        .forEach(beyond::add);
    if (!known.contains(KnownWriter.OTHER) && (hasOtherWriter || disproves(known))) {
      beyond.add(KnownWriter.OTHER);
    }
    return beyond;
  }

  /** Keys that are too few to name their writer can still show who it is not. */
  private boolean disproves(List<KnownWriter> known) {
    List<Hashed> rules = known.stream().map(KnownWriter::rule).filter(Objects::nonNull).toList();
    long misfits =
        unnamed.stream().filter(pair -> rules.stream().noneMatch(rule -> rule.fits(pair))).count();
    return misfits >= FEWEST_MISFITS && 3 * misfits >= unnamed.size();
  }

  private static Map<String, Size> sizes(
      AuditFacts audit, long keys, @Nullable CrowdedPartition skew) {
    long records = audit.writers.totals.records.total();
    Map<String, Size> sizes = new HashMap<>();
    BiConsumer<FindingCode, Long> ofRecords =
        (code, some) -> sizes.put(code.code(), new Size(Size.share(some, records), null));
    BiConsumer<FindingCode, Long> ofKeys =
        (code, some) -> sizes.put(code.code(), new Size(null, Size.share(some, keys)));
    ofRecords.accept(
        AuditCode.HOT_KEY, audit.sum(HotKeys.class, hot -> hot.keys().get(0).records()));
    ofRecords.accept(
        AuditCode.PLACEHOLDER_KEY,
        audit.sum(PlaceholderKeys.class, odd -> odd.keys().get(0).records()));
    ofKeys.accept(AuditCode.DAMAGED_KEYS, audit.writers.totals.damagedKeys);
    ofRecords.accept(AuditCode.NULL_KEYS, audit.writers.totals.nullKeys);
    ofKeys.accept(AuditCode.LOOKALIKE_KEYS, audit.lookalikeKeys());
    ofKeys.accept(AuditCode.ZOMBIE_KEYS, audit.sum(ZombieKeys.class, ZombieKeys::keys));
    ofKeys.accept(AuditCode.STALE_TWINS, audit.sum(StaleTwins.class, StaleTwins::keys));
    ofKeys.accept(AuditCode.STRANDED_VALUES, audit.sum(StrandedValues.class, StrandedValues::keys));
    if (skew != null) {
      sizes.put(
          CheckCode.SKEWED.code(), new Size(Size.share(skew.offsets(), skew.allOffsets()), null));
    }
    return sizes;
  }

  private static boolean hasOtherWriter(WriterInference writers) {
    boolean isSeen =
        !writers.rules().isEmpty()
            || writers.unexplainedPattern() != UnexplainedRows.Pattern.UNKNOWN;
    return isSeen && writers.hasActiveNonScheme() && !writers.mayHaveJustGrown();
  }

  private static @Nullable Ended misplacingEnded(AuditFacts audit, boolean paused, Instant now) {
    Instant last = audit.lastMisplaced();
    Instant newest = audit.writers.totals.span.end();
    Rule current = audit.writers.currentRule();
    boolean isOver = paused || (current != null && current.equals(audit.expectedRule()));
    return last == null || newest == null || !isOver
        ? null
        : new Ended(last, Collections.max(List.of(last, Collections.min(List.of(newest, now)))));
  }

  private static Map<KeyDifference, Ended> spellingsEnded(AuditFacts audit) {
    Map<KeyDifference, Ended> ended = new EnumMap<>(KeyDifference.class);
    for (Fact fact : audit.facts()) {
      if (fact instanceof LookalikeKeys alike
          && alike.lastOfBoth() >= 0
          && alike.lastOfEither() - alike.lastOfBoth() > QUIET.toMillis()) {
        // Just before, so that it is a new start even if only the old spelling is written again.
        ended.put(
            alike.difference(),
            new Ended(
                Instant.ofEpochMilli(alike.lastOfBoth()),
                Instant.ofEpochMilli(alike.lastOfEither() - 1)));
      }
    }
    return ended;
  }
}

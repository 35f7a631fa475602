package dev.kpart.internal.order;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.audit.OrderCheck;
import dev.kpart.audit.OrderCheck.Cause;
import dev.kpart.audit.OrderCheck.Mark;
import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.table.Smallest;
import java.io.Serializable;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a check of order has found in some keys. Counts merge in any order. */
public final class OrderCounts implements Serializable {
  private static final int SAMPLED_BREAKS = 1_000;

  /** A cause is named if so many of the breaks point to it, and hardly any to another. */
  private static final double MOST = 2.0 / 3;

  private static final double HARDLY_ANY = 0.1;

  /** Who wrote a record that broke the order, and who wrote the one that it broke it with. */
  record Writers(Clue clue, String late, String other, long time, long rank)
      implements Comparable<Writers>, Serializable {
    @Override
    public int compareTo(Writers that) {
      return toString().compareTo(that.toString());
    }
  }

  long outOfOrderRecords;
  long outOfOrderKeys;
  long repeatedRecords;

  /** Keys with two or more values to compare. */
  long comparedKeys;

  long stepsOfOne;
  long longerSteps;
  long missing;
  long lacking;
  long unreadable;
  @Nullable Key unreadableValue;
  long sequenced;

  /** Keys with a break, and those of them that producers have written in turn. */
  long brokenKeys;

  long alternatingKeys;
  private final Map<Clue, Long> clues = new EnumMap<>(Clue.class);
  final Map<Clue, Smallest<OrderCheck.Excerpt>> examples = new EnumMap<>(Clue.class);
  final Smallest<Writers> writers = new Smallest<>(SAMPLED_BREAKS);
  final Smallest<Key> keysWithGaps = new Smallest<>(1);

  void add(KeyOrder.Break found, long keyRank) {
    outOfOrderRecords += found.mark() == Mark.OUT_OF_ORDER ? 1 : 0;
    repeatedRecords += found.mark() == Mark.REPEATED ? 1 : 0;
    clues.merge(found.clue(), 1L, Long::sum);
    long rank = TableHash.with(keyRank, (int) found.record().offset());
    if (writers.wants(rank)) {
      writers.add(
          rank,
          new Writers(
              found.clue(),
              name(found.record()),
              name(found.other()),
              found.record().time(),
              rank));
    }
  }

  Smallest<OrderCheck.Excerpt> examples(Clue clue) {
    return examples.computeIfAbsent(clue, unused -> new Smallest<>(1));
  }

  /** Adds what a reader could not pass on. */
  public void add(SequenceField.Reader reader) {
    lacking += reader.lacking;
    addUnreadable(reader.unreadable, reader.unreadableValue);
  }

  public OrderCounts merge(OrderCounts other) {
    outOfOrderRecords += other.outOfOrderRecords;
    outOfOrderKeys += other.outOfOrderKeys;
    repeatedRecords += other.repeatedRecords;
    comparedKeys += other.comparedKeys;
    stepsOfOne += other.stepsOfOne;
    longerSteps += other.longerSteps;
    missing += other.missing;
    lacking += other.lacking;
    sequenced += other.sequenced;
    brokenKeys += other.brokenKeys;
    alternatingKeys += other.alternatingKeys;
    addUnreadable(other.unreadable, other.unreadableValue);
    other.clues.forEach((clue, count) -> clues.merge(clue, count, Long::sum));
    other.examples.forEach((clue, some) -> examples(clue).merge(some));
    writers.merge(other.writers);
    keysWithGaps.merge(other.keysWithGaps);
    return this;
  }

  boolean countsByOne() {
    return stepsOfOne > 0 && stepsOfOne >= 2 * longerSteps;
  }

  /** Returns null if there is no break. */
  @Nullable Cause cause(boolean isTimestamp) {
    long all = outOfOrderRecords + repeatedRecords;
    if (all == 0) {
      return null;
    }
    Map<Cause, Long> votes = new EnumMap<>(Cause.class);
    Stream.of(Clue.values())
        .forEach(clue -> votes.merge(causeOf(clue, isTimestamp), count(clue), Long::sum));
    votes.remove(Cause.CANNOT_TELL);
    long named = votes.values().stream().mapToLong(Long::longValue).sum();
    return votes.entrySet().stream()
        .filter(
            vote -> vote.getValue() >= MOST * all && named - vote.getValue() <= HARDLY_ANY * all)
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(Cause.CANNOT_TELL);
  }

  /** Returns the commonest clue that points to a cause, or of all if none can be told. */
  Clue mainClue(Cause cause) {
    return Stream.of(Clue.values())
        .filter(clue -> cause == Cause.CANNOT_TELL || clue.cause == cause)
        .max(Comparator.comparingLong(this::count))
        .orElseThrow();
  }

  long count(Clue clue) {
    return clues.getOrDefault(clue, 0L);
  }

  private Cause causeOf(Clue clue, boolean isTimestamp) {
    // A counter that starts again under a new producer repeats numbers too.
    boolean mayBeRestart = clue == Clue.SAME_NUMBER_TWICE && 4 * alternatingKeys < brokenKeys;
    // The timestamps may be those of events, which need not be sent in their order.
    boolean mayBeEventTimes =
        clue == Clue.BATCH_OVERTAKEN && isTimestamp && count(Clue.SENT_TWICE) == 0;
    return mayBeRestart || mayBeEventTimes ? Cause.CANNOT_TELL : clue.cause;
  }

  private void addUnreadable(long records, @Nullable Key value) {
    unreadable += records;
    if (value != null && (unreadableValue == null || value.compareTo(unreadableValue) < 0)) {
      unreadableValue = value;
    }
  }

  private static String name(@Nullable SequencedRecord record) {
    return record == null ? "" : requireNonNullElse(record.sender().name(), "");
  }
}

package dev.kpart.internal.order;

import static java.util.Objects.requireNonNull;

import dev.kpart.audit.OrderCheck;
import dev.kpart.audit.OrderCheck.Mark;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows one key's records on one partition, and marks each. Every command marks by this. */
final class KeyOrder {
  private static final int SHOWN_BEFORE = 4;
  private static final int SHOWN_AFTER = 2;
  private static final int MOST_OVERTAKERS = 16;

  /** A record that is out of order or repeated, and one that it should have come before. */
  record Break(SequencedRecord record, Mark mark, Clue clue, @Nullable SequencedRecord other) {}

  private final int memory;
  private final boolean isTimestamp;

  /** The latest records since the last tombstone, the oldest first, and their marks. */
  private final List<SequencedRecord> recent = new ArrayList<>();

  private final List<Mark> marks = new ArrayList<>();

  /** The same by their numbers, once a record has not been in order. */
  private @Nullable Map<Sequence, SequencedRecord> byNumber;

  private @Nullable Sequence highest;
  private long latestTime;
  private boolean hasForgotten;
  private boolean restarts;

  /**
   * Remembers at least so many records. Timestamps may be equal without a record being repeated.
   */
  KeyOrder(int memory, boolean isTimestamp) {
    this.memory = memory;
    this.isTimestamp = isTimestamp;
  }

  /** Takes the next record, and returns null if it is in order. */
  @Nullable Break add(SequencedRecord record) {
    Sequence sequence = record.sequence();
    if (restarts || (sequence != null && highest != null && sequence.kind() != highest.kind())) {
      clear();
    }
    restarts = record.restarts();
    if (sequence == null) {
      return null;
    }
    int step = highest == null ? 1 : sequence.compareTo(highest);
    // A tombstone often has the number of the delete just before it.
    Mark mark =
        step < 0
            ? Mark.OUT_OF_ORDER
            : step > 0 || isTimestamp || restarts ? Mark.IN_ORDER : Mark.REPEATED;
    Break found = mark == Mark.IN_ORDER ? null : explain(record, sequence, mark);
    highest = step > 0 ? sequence : highest;
    latestTime = Math.max(latestTime, record.time());
    remember(record, mark);
    return found;
  }

  void clear() {
    recent.clear();
    marks.clear();
    byNumber = null;
    highest = null;
    latestTime = 0;
    hasForgotten = false;
    restarts = false;
  }

  /** Returns whether a record has been followed by as many as are shown after it. */
  boolean hasShownAllAfter(SequencedRecord record) {
    return restarts
        || recent.size() <= SHOWN_AFTER
        || recent.get(recent.size() - 1 - SHOWN_AFTER).offset() >= record.offset();
  }

  /** Returns the latest records, which end at most a few after the break. */
  OrderCheck.Excerpt around(Break found) {
    int at = recent.lastIndexOf(found.record);
    int other = found.other == null ? -1 : recent.lastIndexOf(found.other);
    return new OrderCheck.Excerpt(
        found.record.key(),
        found.record.partition(),
        IntStream.range(0, recent.size())
            .filter(i -> i == other || (i >= at - SHOWN_BEFORE && i <= at + SHOWN_AFTER))
            .mapToObj(
                i -> {
                  SequencedRecord record = recent.get(i);
                  return new OrderCheck.Step(
                      record.offset(),
                      String.valueOf(record.sequence()),
                      record.time() < 0 ? null : Instant.ofEpochMilli(record.time()),
                      record.sender().name(),
                      marks.get(i));
                })
            .toList());
  }

  /** Returns whether a producer has written again after another one did. */
  boolean hasAlternatingSenders() {
    List<RecordSender> inTurn = new ArrayList<>();
    for (SequencedRecord record : recent) {
      if (inTurn.isEmpty() || inTurn.get(inTurn.size() - 1).differsFrom(record.sender())) {
        if (inTurn.stream().anyMatch(earlier -> !earlier.differsFrom(record.sender()))) {
          return true;
        }
        inTurn.add(record.sender());
      }
    }
    return false;
  }

  private Break explain(SequencedRecord record, Sequence sequence, Mark mark) {
    if (byNumber == null) {
      Map<Sequence, SequencedRecord> index = new HashMap<>();
      recent.forEach(one -> index.putIfAbsent(one.sequence(), one));
      byNumber = index;
    }
    SequencedRecord original = byNumber.get(sequence);
    boolean isSecond =
        original != null && (!isTimestamp || original.checksum() == record.checksum());
    // What is older than all that is remembered may have come before too.
    if (isSecond
        || (hasForgotten && sequence.compareTo(requireNonNull(recent.get(0).sequence())) < 0)) {
      return new Break(
          record,
          mark,
          Clue.ofSecond(record, original, recent.get(recent.size() - 1), latestTime),
          original);
    }
    List<SequencedRecord> overtakers =
        recent.subList(Math.max(0, recent.size() - MOST_OVERTAKERS), recent.size()).stream()
            .filter(other -> requireNonNull(other.sequence()).compareTo(sequence) > 0)
            .toList();
    Clue clue = Clue.ofNew(record, overtakers);
    SequencedRecord other =
        overtakers.stream()
            .filter(one -> clue != Clue.OVERTAKEN || one.sender().differsFrom(record.sender()))
            .findFirst()
            .orElse(null);
    return new Break(record, mark, clue, other);
  }

  private void remember(SequencedRecord record, Mark mark) {
    if (recent.size() == 2 * memory) {
      recent.subList(0, memory).clear();
      marks.subList(0, memory).clear();
      byNumber = null;
      hasForgotten = true;
    }
    recent.add(record);
    marks.add(mark);
    if (byNumber != null) {
      byNumber.putIfAbsent(record.sequence(), record);
    }
  }
}

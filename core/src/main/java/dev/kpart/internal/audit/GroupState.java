package dev.kpart.internal.audit;

import dev.kpart.internal.table.KeyRows;
import java.util.List;

/** Whether a consumer group reads each key's records in order. The worst comes last. */
public enum GroupState {
  CLEAR,
  /** A key has unread records in two partitions, or two writers are still active. */
  AT_RISK,
  /** It has read a key's newer record and not yet an older one. */
  REORDERED;

  /** Judges one key, or all the spellings of one logical key together. */
  static GroupState of(List<KeyRows> spellings, int group) {
    GroupState state = CLEAR;
    // The latest read record and the earliest unread one, and the runners-up on other partitions.
    Extremes read = new Extremes();
    Extremes unread = new Extremes();
    for (KeyRows key : spellings) {
      for (int row = 0; row < key.size(); row++) {
        if (key.lastReadTime(row, group) != KeyRows.NO_TIME) {
          read.offer(key.lastReadTime(row, group), key.partition(row));
        }
        if (key.firstUnreadTime(row, group) != KeyRows.NO_TIME) {
          unread.offer(-key.firstUnreadTime(row, group), key.partition(row));
        }
      }
    }
    if (unread.second != Extremes.NONE) {
      state = AT_RISK;
    }
    boolean overtaken =
        read.partition != unread.partition
            ? isLater(read.best, unread.best)
            : isLater(read.best, unread.second) || isLater(read.second, unread.best);
    return overtaken ? REORDERED : state;
  }

  private static boolean isLater(long readTime, long negatedUnreadTime) {
    return readTime != Extremes.NONE
        && negatedUnreadTime != Extremes.NONE
        && readTime > -negatedUnreadTime;
  }

  /** The highest value, and the highest on any other partition. */
  private static final class Extremes {
    static final long NONE = Long.MIN_VALUE;

    long best = NONE;
    long second = NONE;
    int partition = -1;

    void offer(long value, int onPartition) {
      if (onPartition == partition) {
        best = Math.max(best, value);
      } else if (value > best) {
        second = best;
        best = value;
        partition = onPartition;
      } else {
        second = Math.max(second, value);
      }
    }
  }
}

package dev.kpart.internal.audit;

import dev.kpart.internal.table.KeyRows;
import java.util.List;
import java.util.Map;

/** Whether a consumer group reads each key's records in order. The worst comes last. */
public enum GroupState {
  CLEAR,
  /** A key has unread records in two partitions, or two writers are still active. */
  AT_RISK,
  /** It has read a key's newer record and not yet an older one. */
  REORDERED;

  /** Judges one key, or all the spellings of one logical key together. */
  static GroupState of(List<KeyRows> spellings, int group, Damage.Setting setting) {
    GroupState state = CLEAR;
    // The latest read record and the earliest unread one, and the runners-up on other partitions.
    Extremes read = new Extremes();
    Extremes unread = new Extremes();
    Map<Integer, Long> committed = setting.source().groups().get(group).committed();
    boolean timed = spellings.stream().allMatch(GroupState::isTimed);
    for (KeyRows key : spellings) {
      // Without times, the records where the current writer puts the key are the newer ones.
      int home = timed ? Rule.NOWHERE : setting.home(key);
      for (int row = 0; row < key.size(); row++) {
        int partition = key.partition(row);
        long next = committed.getOrDefault(partition, 0L);
        long order = partition == home ? 1 : 0;
        if (timed ? key.lastReadTime(row, group) != KeyRows.NO_TIME : key.firstOffset(row) < next) {
          read.offer(timed ? key.lastReadTime(row, group) : order, partition);
        }
        if (timed
            ? key.firstUnreadTime(row, group) != KeyRows.NO_TIME
            : key.lastOffset(row) >= next) {
          unread.offer(-(timed ? key.firstUnreadTime(row, group) : order), partition);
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

  /**
   * A repair's tombstones have no time. While the key stays deleted it does not matter when they
   * are read, so they are left out.
   */
  private static boolean isTimed(KeyRows key) {
    boolean complete = true;
    boolean deleted = true;
    boolean anyTime = false;
    for (int row = 0; row < key.size(); row++) {
      complete &= key.firstTime(row) != KeyRows.NO_TIME && key.lastTime(row) != KeyRows.NO_TIME;
      deleted &= key.endsInTombstone(row);
      anyTime |= key.lastTime(row) != KeyRows.NO_TIME;
    }
    return complete || (deleted && anyTime);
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

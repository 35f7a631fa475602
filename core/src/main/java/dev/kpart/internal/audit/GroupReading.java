package dev.kpart.internal.audit;

import dev.kpart.audit.GroupState;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.writers.Rule;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Tells from a group's offsets whether it reads one key's records in order. */
final class GroupReading {
  private GroupReading() {}

  /** Judges one key, or all the spellings of one logical key together. */
  static GroupState state(List<KeyRows> spellings, int group, DamageSetting setting) {
    // The latest read record and the earliest unread one, and the runners-up on other partitions.
    Extremes read = new Extremes();
    Extremes unread = new Extremes();
    Map<Integer, Long> committed = setting.source().groups().get(group).committed();
    boolean timed = spellings.stream().allMatch(GroupReading::isTimed);
    for (KeyRows key : spellings) {
      // Without times, the records where the current writer puts the key are the newer ones.
      int current = timed ? Rule.NOWHERE : setting.currentPartition(key);
      // While a key stays deleted, it does not matter when a repair's tombstone is read.
      int rows =
          IntStream.range(0, key.size()).allMatch(key::endsInTombstone)
              ? key.size()
              : key.sizeWithRepairs();
      for (int row = 0; row < rows; row++) {
        int partition = key.partition(row);
        long next = committed.getOrDefault(partition, 0L);
        long order = partition == current ? 1 : 0;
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
    boolean overtaken =
        read.partition != unread.partition
            ? isLater(read.best, unread.best)
            : isLater(read.best, unread.second) || isLater(read.second, unread.best);
    return overtaken
        ? GroupState.REORDERED
        : unread.second != Extremes.NONE ? GroupState.AT_RISK : GroupState.CLEAR;
  }

  private static boolean isTimed(KeyRows key) {
    return IntStream.range(0, key.size())
        .allMatch(
            row -> key.firstTime(row) != KeyRows.NO_TIME && key.lastTime(row) != KeyRows.NO_TIME);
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

package dev.kpart.cluster.internal.migrate.order;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.spill.Codec;
import dev.kpart.internal.spill.Sorter;
import dev.kpart.internal.spill.SpillDirectory;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges one key's partitions by time, never reordering within a partition.
 *
 * <p>Taking the earliest head again and again is the same as sorting by the highest timestamp so
 * far in the record's own partition: 1, 9, 3 beside 5, 6 gives 1, 5, 6, 9, 3. As a sort it can
 * spill, so a key may have any number of records.
 */
final class KeyHistory {
  private record Ranked(long highestTime, SplitKeyRecord record) {}

  /** In a tie, the record that an earlier partition count placed goes first. */
  private static final Comparator<Ranked> ORDER =
      Comparator.comparingLong(Ranked::highestTime)
          .thenComparing(ranked -> ranked.record.inOwnPartition())
          .thenComparingInt(ranked -> ranked.record.partition())
          .thenComparingLong(ranked -> ranked.record.offset());

  private static final Codec<Ranked> CODEC =
      new Codec<>() {
        @Override
        public int size(Ranked item) {
          return Long.BYTES + SplitKeyRecord.CODEC.size(item.record);
        }

        @Override
        public void write(Ranked item, ByteBuffer to) {
          SplitKeyRecord.CODEC.write(item.record, to.putLong(item.highestTime));
        }

        @Override
        public Ranked read(ByteBuffer from) {
          return new Ranked(from.getLong(), SplitKeyRecord.CODEC.read(from));
        }
      };

  private final Sorter<Ranked> byTime;
  private final long latestPossibleTime;
  private final Consumer<Wait> waits;
  private final Consumer<Doubt> doubts;

  private @Nullable Ranked lastAdded;
  private @Nullable Ranked lastMerged;
  private long highestTimeElsewhere;
  private boolean split;
  private Doubt.@Nullable Reason doubt;

  KeyHistory(
      SpillDirectory spillDirectory,
      long latestPossibleTime,
      Consumer<Wait> waits,
      Consumer<Doubt> doubts) {
    this.byTime = new Sorter<>(spillDirectory, CODEC, ORDER);
    this.latestPossibleTime = latestPossibleTime;
    this.waits = waits;
    this.doubts = doubts;
  }

  /** Takes keyRecords in order of key, partition and offset. A new key finishes the one before. */
  void add(SplitKeyRecord next) {
    if (lastAdded != null && !lastAdded.record.key().equals(next.key())) {
      finishKey();
    }
    long highestTime = next.time();
    if (lastAdded != null && lastAdded.record.partition() == next.partition()) {
      highestTime = Math.max(highestTime, lastAdded.highestTime);
    }
    lastAdded = new Ranked(highestTime, next);
    byTime.add(lastAdded);
  }

  void finishKey() {
    highestTimeElsewhere = Long.MIN_VALUE;
    byTime.drain(this::merge);
    if (split && doubt != null) {
      doubts.accept(new Doubt(requireNonNull(lastAdded).record.key(), doubt));
    }
    lastAdded = null;
    lastMerged = null;
    split = false;
    doubt = null;
  }

  private void merge(Ranked ranked) {
    SplitKeyRecord next = ranked.record;
    if (lastMerged != null && lastMerged.record.partition() != next.partition()) {
      split = true;
      highestTimeElsewhere = lastMerged.highestTime;
      waits.accept(Wait.between(lastMerged.record, next));
    }
    if (next.time() < 0 || next.time() > latestPossibleTime) {
      doubt = Doubt.Reason.IMPOSSIBLE_TIME;
    } else if (doubt == null && next.time() <= highestTimeElsewhere) {
      boolean tie = next.time() == highestTimeElsewhere;
      doubt = tie ? Doubt.Reason.SAME_TIME : Doubt.Reason.TIME_RUNS_BACKWARDS;
    }
    lastMerged = ranked;
  }
}

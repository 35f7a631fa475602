package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.Key;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.spill.PartitionSpools;
import dev.kpart.internal.spill.Sorter;
import dev.kpart.internal.spill.SpillDirectory;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the records of split keys, and works out which must wait for which. */
public final class Histories {
  private final SpillDirectory spillDirectory;
  private final Sorter<SplitKeyRecord> keyRecords;
  private final Trail[] trails;

  /** The last two timestamps of one partition, and the record that awaits its right neighbour. */
  private static final class Trail {
    private long timeBeforeLast;
    private long lastTime = Long.MIN_VALUE;
    private @Nullable SplitKeyRecord pending;
  }

  public Histories(SpillDirectory spillDirectory, int partitions) {
    this.spillDirectory = spillDirectory;
    this.keyRecords =
        new Sorter<>(spillDirectory, SplitKeyRecord.CODEC, SplitKeyRecord.BY_KEY_AND_PLACE);
    this.trails = Stream.generate(Trail::new).limit(partitions).toArray(Trail[]::new);
  }

  /**
   * Adds a record whose key may be split; one that is not does no harm. A partition's records must
   * come in order and from one thread at a time.
   */
  public void add(Key key, int partition, long offset, long time, boolean inOwnPartition) {
    pass(partition, time);
    trails[partition].pending =
        new SplitKeyRecord(key.hashCode(), key, partition, offset, time, time, inOwnPartition);
  }

  /** Notes the timestamp of any other record. */
  public void pass(int partition, long time) {
    Trail trail = trails[partition];
    if (trail.pending != null) {
      keyRecords.add(
          trail.pending.withLikelyTime(median(trail.timeBeforeLast, trail.lastTime, time)));
      trail.pending = null;
    }
    trail.timeBeforeLast = trail.lastTime == Long.MIN_VALUE ? time : trail.lastTime;
    trail.lastTime = time;
  }

  /** Returns the waits, and names the keys whose timestamps do not settle their order. */
  public PartitionSpools<Wait> finish(long latestPossibleTime, Consumer<Doubt> doubts) {
    for (int partition = 0; partition < trails.length; partition++) {
      pass(partition, trails[partition].lastTime);
    }
    Sorter<Wait> waits = new Sorter<>(spillDirectory, Wait.CODEC, Wait.BY_PLACE);
    KeyHistory history = new KeyHistory(spillDirectory, latestPossibleTime, waits::add, doubts);
    keyRecords.drain(history::add);
    history.finishKey();
    return PartitionSpools.of(waits, Wait::partition);
  }

  private static long median(long a, long b, long c) {
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  }
}

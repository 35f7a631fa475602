package dev.kpart;

import dev.kpart.internal.Checks;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Ignores the key and counts 0, 1, 2... around the partitions. Thread-safe. */
public final class RoundRobinPartitioner implements Partitioner {
  private final AtomicLong next;

  /** Creates a partitioner whose first answer is 0. */
  public RoundRobinPartitioner() {
    this(0);
  }

  RoundRobinPartitioner(long first) {
    next = new AtomicLong(first);
  }

  @Override
  public int partition(@Nullable String key, int numPartitions) {
    Checks.partitionCount(numPartitions);
    return (int) Long.remainderUnsigned(next.getAndIncrement(), numPartitions);
  }

  /** Starts again from partition 0. */
  public void reset() {
    next.set(0);
  }
}

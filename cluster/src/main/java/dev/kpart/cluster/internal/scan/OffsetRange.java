package dev.kpart.cluster.internal.scan;

import org.apache.kafka.common.TopicPartition;

/** The offsets of one partition from {@code from} up to, but not including, {@code to}. */
public record OffsetRange(TopicPartition partition, long from, long to) {
  /** An upper bound on its records: transaction markers and compaction leave gaps. */
  public long size() {
    return Math.max(0, to - from);
  }

  public OffsetRange oldest(long offsets) {
    return new OffsetRange(partition, from, from + Math.min(size(), offsets));
  }

  public OffsetRange newest(long offsets) {
    return new OffsetRange(partition, to - Math.min(size(), offsets), to);
  }
}

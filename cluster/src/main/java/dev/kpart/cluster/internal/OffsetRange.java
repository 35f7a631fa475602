package dev.kpart.cluster.internal;

import dev.kpart.internal.records.Stretches;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** The offsets of one partition from {@code from} up to, but not including, {@code to}. */
public record OffsetRange(TopicPartition partition, long from, long to) {

  /** Returns a range for each partition, from one offset up to another. */
  public static List<OffsetRange> between(TopicInfo topic, long[] from, long[] to) {
    return IntStream.range(0, from.length)
        .mapToObj(p -> new OffsetRange(new TopicPartition(topic.name(), p), from[p], to[p]))
        .toList();
  }

  /** Divides so many offsets among the ranges by their sizes. Even the smallest gets a few. */
  public static long[] shares(List<OffsetRange> ranges, long offsets) {
    return Stretches.shares(ranges.stream().mapToLong(OffsetRange::size).toArray(), offsets);
  }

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

package dev.kpart.cluster.internal.scan;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.records.Stretches;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * About how much there is to read in a topic, judged by a few of its newest records.
 *
 * @param ranges one for each partition
 */
public record TopicSize(List<OffsetRange> ranges, long recordBytes) {
  private static final int PARTITIONS = 4;
  private static final int OFFSETS = 32;
  private static final int RECORDS = 8;
  private static final int FETCH_BYTES = 32 << 10;

  public static TopicSize of(Connection connection, TopicInfo topic, List<OffsetRange> ranges) {
    LongSummaryStatistics costs = new LongSummaryStatistics();
    new RangeReader(connection)
        .threads(1)
        .partitionFetchBytes(FETCH_BYTES)
        .first(RECORDS)
        .scan(
            topic,
            ranges.stream()
                .sorted(Comparator.comparingLong(OffsetRange::size).reversed())
                .limit(PARTITIONS)
                .map(range -> range.newest(OFFSETS))
                .toList(),
            () -> record -> costs.accept(Stretches.cost(record)));
    return new TopicSize(
        ranges, Math.max(Stretches.LEAST_RECORD_BYTES, (long) Math.ceil(costs.getAverage())));
  }

  public static TopicSize of(Connection connection, String name) {
    TopicInfo topic = connection.describe(name);
    return of(connection, topic, Extent.of(connection, topic, ScanRange.ALL).ranges());
  }

  public long offsets() {
    return ranges.stream().mapToLong(OffsetRange::size).sum();
  }

  /** Too much for a compacted topic. */
  public long bytes() {
    return (long) ((double) offsets() * recordBytes);
  }
}

package dev.kpart.cluster.internal.scan;

import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.table.ReadNotes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/**
 * The offsets of a topic that a committed reader can read now.
 *
 * @param ranges one for each partition, in order; some may be empty
 * @param notes what lies beyond their ends
 */
public record Extent(List<OffsetRange> ranges, List<Finding> notes) {
  /**
   * Covers every record of the range, and maybe others: test each with {@link ScanRange#includes}.
   * The first offset stamped at or after a time is a safe start, since a marker or a stray
   * timestamp only makes it earlier. No offset is a safe end, since a backdated record can come at
   * any point.
   */
  public static Extent of(Connection connection, TopicInfo topic, ScanRange range) {
    // Asked first: a committed end still below it is then held back, not merely older.
    long[] written = connection.offsets(topic, OffsetSpec.latest(), READ_UNCOMMITTED);
    long[] ends = connection.offsets(topic, OffsetSpec.latest(), READ_COMMITTED);
    Instant since = range.since();
    OffsetSpec start =
        since == null
            ? OffsetSpec.earliest()
            : OffsetSpec.forTimestamp(Math.max(0, since.toEpochMilli()));
    long[] starts = connection.offsets(topic, start, READ_COMMITTED);
    Long sample = range.sample();
    List<OffsetRange> ranges = new ArrayList<>();
    for (TopicPartition partition : topic.topicPartitions()) {
      int p = partition.partition();
      OffsetRange whole = new OffsetRange(partition, starts[p] < 0 ? ends[p] : starts[p], ends[p]);
      ranges.add(sample == null ? whole : whole.newest(sample));
    }
    return new Extent(ranges, ReadNotes.openTransactions(ends, written));
  }
}

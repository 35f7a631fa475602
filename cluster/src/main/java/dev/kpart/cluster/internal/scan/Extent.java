package dev.kpart.cluster.internal.scan;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.report.ReadNotes;
import dev.kpart.internal.table.CommittedEnds;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The offsets of a topic that a committed reader can read now.
 *
 * @param ranges one for each partition, in order; some may be empty
 * @param partial which part of the topic they cover; null for all of it
 * @param ends where the topic ends, with and without what open transactions hide
 */
public record Extent(List<OffsetRange> ranges, @Nullable String partial, CommittedEnds ends) {
  /** Describes a key table that holds these ranges of the topic. */
  public Source source(TopicInfo topic, List<GroupOffsets> groups, List<Finding> notes) {
    List<Finding> all =
        Stream.concat(ReadNotes.openTransaction(ends).stream(), notes.stream()).toList();
    return topic.source(partial, groups, all).readTo(ends);
  }

  /**
   * Covers every record of the range, and maybe others: test each with {@link ScanRange#includes}.
   * The first offset stamped at or after a time is a safe start, since a marker or a stray
   * timestamp only makes it earlier. No offset is a safe end, since a backdated record can come at
   * any point.
   */
  public static Extent of(Connection connection, TopicInfo topic, ScanRange range) {
    CommittedEnds visible = connection.ends(topic);
    long[] ends = visible.committed();
    Instant since = range.since();
    long[] starts =
        since == null
            ? connection.offsets().starts(topic)
            : connection.offsets().since(topic, since.toEpochMilli());
    Long sample = range.sample();
    List<OffsetRange> ranges = new ArrayList<>();
    for (TopicPartition partition : topic.topicPartitions()) {
      int p = partition.partition();
      OffsetRange whole =
          new OffsetRange(
              partition, starts[p] < 0 ? ends[p] : Math.min(starts[p], ends[p]), ends[p]);
      ranges.add(sample == null ? whole : whole.newest(sample));
    }
    return new Extent(ranges, ReadNotes.partial(range.description(), visible), visible);
  }
}

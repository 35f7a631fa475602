package dev.kpart.cluster.internal;

import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** The offsets that each partition of a topic holds now, whether or not they are committed. */
public final class RetainedOffsets {
  private final long[] begin;
  private final long[] end;

  public RetainedOffsets(Connection connection, TopicInfo topic) {
    begin = connection.offsets(topic, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    end = connection.offsets(topic, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Counts the offsets that a group has left to read. Without a commit, that is all of them. */
  public long lag(TopicPartition partition, Map<TopicPartition, Long> committed) {
    int p = partition.partition();
    return Math.max(0, end[p] - Math.max(begin[p], committed.getOrDefault(partition, 0L)));
  }
}

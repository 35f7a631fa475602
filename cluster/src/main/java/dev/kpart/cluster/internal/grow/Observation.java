package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.ReadingGroup;
import dev.kpart.cluster.internal.groups.ReadingGroups;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.table.CommittedEnds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** One look at a topic that is to grow: its groups, and after them its offsets. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Observation(TopicInfo topic, List<ReadingGroup> groups, long[] starts, CommittedEnds ends) {

  /** Fails if a group may not be described, since what it has read then cannot be told. */
  static Observation of(Connection connection, TopicInfo topic) {
    List<Finding> notes = new ArrayList<>();
    List<ReadingGroup> groups = ReadingGroups.of(connection, topic, Duration.ZERO, notes);
    for (Finding note : notes) {
      if (note.code().equals(GroupCode.GROUP_SKIPPED.code())) {
        throw new IncompleteException(note.message() + " " + note.fix());
      }
    }
    long[] starts =
        connection.offsets(topic, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    long[] written =
        connection.offsets(topic, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    long[] committed =
        connection.offsets(topic, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    return new Observation(topic, groups, starts, new CommittedEnds(written, committed));
  }

  long[] written() {
    return ends.written();
  }

  /** Returns where a group goes on reading. Without an offset, all that is retained is unread. */
  long[] firstUnread(ReadingGroup group) {
    return topic.topicPartitions().stream()
        .mapToLong(p -> Math.max(starts[p.partition()], group.positions().getOrDefault(p, 0L)))
        .toArray();
  }

  List<TopicPartition> withoutOffset(ReadingGroup group) {
    return topic.topicPartitions().stream().filter(p -> !group.positions().containsKey(p)).toList();
  }

  boolean isEmpty(TopicPartition partition) {
    return starts[partition.partition()] == written()[partition.partition()];
  }

  /** A share group hands one key's records to any member, so it has no order to lose. */
  List<ReadingGroup> orderedGroups() {
    return groups.stream().filter(group -> !group.isShareGroup()).toList();
  }
}

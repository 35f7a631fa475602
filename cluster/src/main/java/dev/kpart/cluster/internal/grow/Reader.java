package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/**
 * A consumer group that reads the topic.
 *
 * @param committed its offsets on the topic, by partition
 * @param otherTopics what else it has offsets on or is assigned
 */
record Reader(String group, Map<Integer, Long> committed, Set<String> otherTopics) {
  /** Finds the groups with offsets or an assignment on the topic. Forbidden ones get a note. */
  static List<Reader> of(Connection connection, String topic, List<Finding> notes) {
    Admin admin = connection.admin();
    Map<String, ListConsumerGroupOffsetsSpec> everything = new HashMap<>();
    List<String> ofConsumers = new ArrayList<>();
    for (GroupListing group : connection.await("list the groups", admin.listGroups().all())) {
      GroupType type = group.type().orElse(GroupType.CLASSIC);
      if (type != GroupType.SHARE) {
        everything.put(group.groupId(), new ListConsumerGroupOffsetsSpec());
      }
      if (group.protocol().equals("consumer")) {
        ofConsumers.add(group.groupId());
      }
    }
    if (everything.isEmpty()) {
      return List.of();
    }
    var offsets = admin.listConsumerGroupOffsets(everything);
    var descriptions = admin.describeConsumerGroups(ofConsumers).describedGroups();
    List<Reader> readers = new ArrayList<>();
    List<String> forbidden = new ArrayList<>();
    for (String group : new TreeSet<>(everything.keySet())) {
      String what = "describe group " + Key.of(group).quoted();
      var commits =
          connection.awaitUnless(
              AuthorizationException.class, what, offsets.partitionsToOffsetAndMetadata(group));
      if (commits.isEmpty()) {
        forbidden.add(Key.of(group).quoted());
        continue;
      }
      Set<String> topics = new TreeSet<>();
      Map<Integer, Long> committed = new HashMap<>();
      commits
          .get()
          .forEach(
              (partition, offset) -> {
                topics.add(partition.topic());
                if (offset != null && partition.topic().equals(topic)) {
                  committed.put(partition.partition(), offset.offset());
                }
              });
      var description = descriptions.get(group);
      if (description != null) {
        connection.awaitUnless(GroupIdNotFoundException.class, what, description).stream()
            .flatMap(described -> described.members().stream())
            .flatMap(member -> member.assignment().topicPartitions().stream())
            .forEach(partition -> topics.add(partition.topic()));
      }
      if (topics.remove(topic)) {
        readers.add(new Reader(group, committed, topics));
      }
    }
    if (!forbidden.isEmpty()) {
      notes.add(
          Finding.warning(
              "group-skipped",
              "Cannot tell whether group " + Words.list(forbidden, 5) + " reads the topic.",
              "Grant this principal Describe on the group."));
    }
    return readers;
  }

  String quoted() {
    return Key.of(group).quoted();
  }

  /** Counts the offsets left to read. A partition without a commit counts as unread. */
  long lag(long[] begin, long[] end) {
    long lag = 0;
    for (int p = 0; p < end.length; p++) {
      lag += Math.max(0, end[p] - Math.max(begin[p], committed.getOrDefault(p, 0L)));
    }
    return lag;
  }
}

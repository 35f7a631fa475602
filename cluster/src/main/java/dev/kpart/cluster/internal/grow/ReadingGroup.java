package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.Groups;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/**
 * A consumer group that reads the topic.
 *
 * @param committed its offsets, on any topic
 * @param otherTopics what else it has offsets on or is assigned
 */
record ReadingGroup(String group, Map<TopicPartition, Long> committed, Set<String> otherTopics) {
  /** Finds the groups with offsets or an assignment on the topic. Forbidden ones get a note. */
  static List<ReadingGroup> of(Connection connection, String topic, List<Finding> notes) {
    Groups groups = new Groups(connection);
    List<GroupListing> listed = groups.list();
    List<String> ofConsumers =
        listed.stream()
            .filter(group -> group.protocol().equals("consumer"))
            .map(GroupListing::groupId)
            .toList();
    var descriptions = connection.admin().describeConsumerGroups(ofConsumers).describedGroups();
    List<ReadingGroup> readers = new ArrayList<>();
    groups
        .offsets(
            listed.stream().map(GroupListing::groupId).toList(),
            new ListConsumerGroupOffsetsSpec(),
            notes)
        .forEach(
            (group, committed) -> {
              Set<String> topics = new TreeSet<>();
              committed.keySet().forEach(partition -> topics.add(partition.topic()));
              var description = descriptions.get(group);
              if (description != null) {
                connection
                    .awaitUnless(
                        GroupIdNotFoundException.class,
                        "describe group " + Key.of(group).quoted(),
                        description)
                    .stream()
                    .flatMap(described -> described.members().stream())
                    .flatMap(member -> member.assignment().topicPartitions().stream())
                    .forEach(partition -> topics.add(partition.topic()));
              }
              if (topics.remove(topic)) {
                readers.add(new ReadingGroup(group, committed, topics));
              }
            });
    return readers;
  }

  String quoted() {
    return Key.of(group).quoted();
  }
}

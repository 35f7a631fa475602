package dev.kpart.cluster.internal;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;

/** Lists consumer groups and fetches their committed offsets. */
public record Groups(Connection connection) {
  /**
   * Those that this principal may see, by name. Share groups commit no offsets, and are left out.
   */
  public List<GroupListing> list() {
    return connection.await("list the groups", connection.admin().listGroups().all()).stream()
        .filter(group -> group.type().orElse(GroupType.CLASSIC) != GroupType.SHARE)
        .sorted(Comparator.comparing(GroupListing::groupId))
        .toList();
  }

  /** Returns each group's offsets, in the order given. A forbidden one is left out, with a note. */
  public Map<String, Map<TopicPartition, Long>> offsets(
      Collection<String> groups, ListConsumerGroupOffsetsSpec partitions, List<Finding> notes) {
    if (groups.isEmpty()) {
      return Map.of();
    }
    Map<String, ListConsumerGroupOffsetsSpec> request = new HashMap<>();
    groups.forEach(group -> request.put(group, partitions));
    var result = connection.admin().listConsumerGroupOffsets(request);
    Map<String, Map<TopicPartition, Long>> offsets = new LinkedHashMap<>();
    List<String> forbidden = new ArrayList<>();
    for (String group : groups) {
      String shown = Key.of(group).quoted();
      connection
          .awaitUnless(
              AuthorizationException.class,
              "fetch the offsets of group " + shown,
              result.partitionsToOffsetAndMetadata(group))
          .ifPresentOrElse(
              found -> offsets.put(group, committed(found)), () -> forbidden.add(shown));
    }
    if (!forbidden.isEmpty()) {
      notes.add(
          Finding.warning(
              "group-skipped",
              "Not checked, for lack of permission: group " + Words.list(forbidden, 5) + ".",
              "Grant this principal Describe on the group."));
    }
    return offsets;
  }

  /** Returns one group's offsets on every topic. */
  public Map<TopicPartition, Long> offsets(String group) {
    return committed(
        connection.await(
            "fetch the offsets of group " + Key.of(group).quoted(),
            connection.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()));
  }

  /** Kafka answers null for a partition without a commit. */
  private static Map<TopicPartition, Long> committed(
      Map<TopicPartition, OffsetAndMetadata> answer) {
    Map<TopicPartition, Long> committed = new HashMap<>();
    answer.forEach(
        (partition, offset) -> {
          if (offset != null) {
            committed.put(partition, offset.offset());
          }
        });
    return committed;
  }
}

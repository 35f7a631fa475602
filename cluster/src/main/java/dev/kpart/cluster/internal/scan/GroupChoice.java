package dev.kpart.cluster.internal.scan;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.GroupOffsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * The consumer groups that a scan should track.
 *
 * @param all whether to add every group that has committed offsets on the topic
 */
public record GroupChoice(List<String> named, boolean all) {
  public static final GroupChoice NONE = new GroupChoice(List.of(), false);

  public GroupChoice {
    named = List.copyOf(named);
  }

  /** Fetches their offsets. A group that has none or is forbidden is left out, with a note. */
  public List<GroupOffsets> fetch(Connection connection, TopicInfo topic, List<Finding> notes) {
    Set<String> groups = new LinkedHashSet<>(named);
    if (all) {
      connection.await("list the groups", connection.admin().listGroups().all()).stream()
          .filter(group -> group.type().orElse(GroupType.CLASSIC) != GroupType.SHARE)
          .map(GroupListing::groupId)
          .sorted()
          .forEach(groups::add);
    }
    List<GroupOffsets> found =
        groups.isEmpty() ? List.of() : offsets(connection, topic, groups, notes);
    if (all && found.isEmpty()) {
      notes.add(
          Finding.info(
              "no-groups",
              "No group that this principal may describe has committed offsets on "
                  + topic.name()
                  + ".",
              null));
    }
    return found;
  }

  private List<GroupOffsets> offsets(
      Connection connection, TopicInfo topic, Set<String> groups, List<Finding> notes) {
    var spec = new ListConsumerGroupOffsetsSpec().topicPartitions(topic.topicPartitions());
    Map<String, ListConsumerGroupOffsetsSpec> request = new HashMap<>();
    groups.forEach(group -> request.put(group, spec));
    ListConsumerGroupOffsetsResult result = connection.admin().listConsumerGroupOffsets(request);
    List<GroupOffsets> found = new ArrayList<>();
    List<String> forbidden = new ArrayList<>();
    for (String group : groups) {
      String shown = Key.of(group).quoted();
      var answer =
          connection.awaitUnless(
              AuthorizationException.class,
              "fetch the offsets of group " + shown,
              result.partitionsToOffsetAndMetadata(group));
      Map<Integer, Long> committed = new HashMap<>();
      answer
          .orElse(Map.of())
          .forEach(
              (partition, offset) -> {
                if (offset != null) {
                  committed.put(partition.partition(), offset.offset());
                }
              });
      if (answer.isEmpty()) {
        forbidden.add(shown);
      } else if (!committed.isEmpty()) {
        found.add(new GroupOffsets(group, committed));
      } else if (named.contains(group)) {
        notes.add(
            Finding.warning(
                "group-skipped",
                "Group "
                    + shown
                    + " has no committed offsets on "
                    + topic.name()
                    + ", so it was not checked.",
                "Check its name; --all-groups finds the groups that have some."));
      }
    }
    if (!forbidden.isEmpty()) {
      notes.add(
          Finding.warning(
              "group-skipped",
              "Not checked, for lack of permission: group " + Words.list(forbidden, 5) + ".",
              "Grant this principal Describe on the group."));
    }
    return found;
  }
}

package dev.kpart.cluster.internal.scan;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.table.GroupOffsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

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
    GroupObserver cluster = new GroupObserver(connection);
    if (all) {
      groups.addAll(cluster.committingNames());
    }

    List<GroupOffsets> found = new ArrayList<>();
    cluster
        .commits(groups, topic.topicPartitions(), notes)
        .forEach(
            (group, committed) -> {
              if (!committed.isEmpty()) {
                found.add(new GroupOffsets(group, committed.byNumber()));
              } else if (named.contains(group)) {
                notes.add(withoutOffsets(group, topic));
              }
            });
    if (all && found.isEmpty()) {
      notes.add(
          GroupCode.NO_GROUPS.info(
              "No group that this principal may describe has committed offsets on "
                  + topic.name()
                  + ".",
              null));
    }
    return found;
  }

  private static Finding withoutOffsets(String group, TopicInfo topic) {
    return GroupCode.GROUP_SKIPPED
        .warning(
            "Group "
                + Key.of(group).quoted()
                + " has no committed offsets on "
                + topic.name()
                + ", so it was not checked.",
            Prose.of("Check its name; %s finds the groups that have some.", Flag.ALL_GROUPS))
        .about(group);
  }
}

package dev.kpart.internal.groups;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Topics that one Kafka Streams application reads side by side, and so may join. Kafka does not
 * tell which it does join.
 *
 * @param mayRepartition whether it might move one side's records before a join
 */
public record StreamsApplication(String group, List<String> inputs, boolean mayRepartition) {
  /** Finds them, running or stopped. On the Streams protocol each subtopology is one. */
  public static List<StreamsApplication> among(List<GroupSnapshot> groups, Set<String> topics) {
    Map<String, List<String>> owned = ownTopics(groups, topics);
    List<StreamsApplication> found = new ArrayList<>();
    for (GroupSnapshot group : groups) {
      List<String> own = owned.getOrDefault(group.group(), List.of());
      if (group.kind() == GroupSnapshot.Kind.STREAMS) {
        group
            .inputs()
            .forEach(inputs -> found.add(new StreamsApplication(group.group(), inputs, false)));
      } else if (group.kind() == GroupSnapshot.Kind.CLASSIC
          && (group.runsStreams() || !own.isEmpty())) {
        found.add(
            new StreamsApplication(
                group.group(),
                group.commits().topics().stream().filter(topic -> !own.contains(topic)).toList(),
                !own.stream().allMatch(StreamsApplication::isChangelog)));
      }
    }
    return found;
  }

  public static boolean isChangelog(String topic) {
    return topic.endsWith("-changelog");
  }

  /**
   * Returns whether a topic is named as one that Streams makes for itself: a changelog, a
   * repartition topic, or one through which a foreign-key join sends its records.
   */
  public static boolean isInternal(String topic) {
    return isChangelog(topic)
        || topic.endsWith("-repartition")
        || topic.matches("(?i).*-subscription-(registration|response)(-\\d+)?-topic");
  }

  /** Returns such topics by the group after which they are named. */
  static Map<String, List<String>> ownTopics(List<GroupSnapshot> groups, Set<String> topics) {
    Map<String, List<String>> owned = new HashMap<>();
    // A topic of "orders-app" also starts with the name of a group "orders".
    topics.stream()
        .filter(StreamsApplication::isInternal)
        .sorted()
        .forEach(
            topic ->
                groups.stream()
                    .map(GroupSnapshot::group)
                    .filter(group -> topic.startsWith(group + "-"))
                    .max(Comparator.comparingInt(String::length))
                    .ifPresent(
                        group ->
                            owned.computeIfAbsent(group, unused -> new ArrayList<>()).add(topic)));
    return owned;
  }
}

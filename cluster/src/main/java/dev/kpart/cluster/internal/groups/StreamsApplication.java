package dev.kpart.cluster.internal.groups;

import dev.kpart.cluster.internal.Connection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApiException;

/**
 * Topics that one Kafka Streams application reads side by side, and so may join. Kafka does not
 * tell which it does join.
 *
 * @param mayRepartition whether it might move one side's records before a join
 */
public record StreamsApplication(String group, List<String> inputs, boolean mayRepartition) {

  /** Finds them, running or stopped. On the Streams protocol each subtopology is one. */
  public static List<StreamsApplication> all(Connection connection) {
    Groups groups = new Groups(connection);
    List<GroupListing> listed = groups.list();
    List<StreamsApplication> found = new ArrayList<>();
    List<String> described = names(listed, group -> Groups.type(group) == GroupType.STREAMS);
    if (!described.isEmpty()) {
      connection
          .admin()
          .describeStreamsGroups(described)
          .describedGroups()
          .forEach(
              (group, answer) ->
                  connection
                      .awaitUnless(
                          ApiException.class, "describe group " + Groups.shown(group), answer)
                      .stream()
                      .flatMap(description -> description.subtopologies().stream())
                      .forEach(
                          part ->
                              found.add(
                                  new StreamsApplication(
                                      group,
                                      part.sourceTopics().stream().sorted().toList(),
                                      false))));
    }

    Set<String> topics =
        connection.await("list the topics", connection.admin().listTopics().names());
    List<String> classic = names(listed, group -> Groups.type(group) == GroupType.CLASSIC);
    Set<String> applications = new TreeSet<>();
    // A topic of "orders-app" also starts with the name of a group "orders".
    topics.stream()
        .filter(StreamsApplication::isInternal)
        .forEach(
            topic ->
                listed.stream()
                    .map(GroupListing::groupId)
                    .filter(group -> topic.startsWith(group + "-"))
                    .max(Comparator.comparingInt(String::length))
                    .filter(classic::contains)
                    .ifPresent(applications::add));
    connection
        .admin()
        .describeConsumerGroups(classic)
        .describedGroups()
        .forEach(
            (group, answer) ->
                connection
                    .awaitUnless(
                        KafkaException.class, "describe group " + Groups.shown(group), answer)
                    .filter(description -> description.partitionAssignor().equals("stream"))
                    .ifPresent(unused -> applications.add(group)));
    groups
        .committedTopics(applications, forbidden -> {})
        .forEach(
            (group, read) -> {
              Predicate<String> isOwn = topic -> topic.startsWith(group + "-") && isInternal(topic);
              found.add(
                  new StreamsApplication(
                      group,
                      read.stream().filter(isOwn.negate()).sorted().toList(),
                      topics.stream().anyMatch(isOwn.and(topic -> !topic.endsWith("-changelog")))));
            });
    return found.stream().sorted(Comparator.comparing(StreamsApplication::group)).toList();
  }

  /** The last two are the topics through which a foreign-key join sends its records. */
  private static boolean isInternal(String topic) {
    return topic.endsWith("-changelog")
        || topic.endsWith("-repartition")
        || topic.matches("(?i).*-subscription-(registration|response)(-\\d+)?-topic");
  }

  private static List<String> names(List<GroupListing> listed, Predicate<GroupListing> wanted) {
    return listed.stream().filter(wanted).map(GroupListing::groupId).toList();
  }
}

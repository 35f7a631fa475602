package dev.kpart.cluster.internal.groups;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Retry;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.report.ReadNotes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** Lists groups and fetches their committed offsets, for any number of groups at once. */
public record Groups(Connection connection) {
  /** A call has one timeout for all its groups, and before Kafka 3.0 two requests for each. */
  private static final int GROUPS_IN_A_CALL = 200;

  /** Returns the groups of every kind that this principal may see, by name. */
  public List<GroupListing> list() {
    return connection.await("list the groups", connection.admin().listGroups().all()).stream()
        .sorted(Comparator.comparing(GroupListing::groupId))
        .toList();
  }

  /** Brokers before 3.8 tell no type, and have only the one. */
  public static GroupType type(GroupListing group) {
    return group.type().orElse(GroupType.CLASSIC);
  }

  /** For a report: a forbidden group is left out, and it and a pending commit get a note. */
  public Map<String, Commits> commits(
      Collection<String> groups, List<TopicPartition> partitions, List<Finding> notes) {
    List<String> forbidden = new ArrayList<>();
    Map<String, Commits> commits =
        commits(groups, partitions, connection.transactionWait(), forbidden::add);
    notes.addAll(skipped(forbidden));
    notes.addAll(pending(commits));
    return commits;
  }

  /**
   * Returns each group's commits on these partitions, in the order given, after a wait for those
   * that are pending. Kafka leaves a pending partition out of its answer, and answers null for one
   * without a commit. A busy group always has some pending, so each need only be seen settled once.
   *
   * @param forbidden takes each group that this principal may not describe
   */
  public Map<String, Commits> commits(
      Collection<String> groups,
      List<TopicPartition> partitions,
      Duration wait,
      Consumer<String> forbidden) {
    Map<String, Map<TopicPartition, OffsetAndMetadata>> found = new LinkedHashMap<>();
    Map<String, List<TopicPartition>> pending = new LinkedHashMap<>();
    groups.forEach(group -> pending.put(group, partitions));
    Retry.until(
        wait,
        () -> {
          var answers = fetch(pending, true, forbidden);
          answers.forEach(
              (group, answer) ->
                  found.computeIfAbsent(group, unused -> new HashMap<>()).putAll(answer));
          pending.keySet().retainAll(answers.keySet());
          pending.replaceAll(
              (group, asked) ->
                  asked.stream()
                      .filter(p -> !requireNonNull(answers.get(group)).containsKey(p))
                      .toList());
          pending.values().removeIf(List::isEmpty);
          return pending;
        },
        Map::isEmpty);
    fetch(pending, false, forbidden)
        .forEach((group, answer) -> requireNonNull(found.get(group)).putAll(answer));
    Map<String, Commits> commits = new LinkedHashMap<>();
    found.forEach(
        (group, offsets) -> {
          offsets.values().removeIf(Objects::isNull);
          commits.put(group, new Commits(offsets, pending.getOrDefault(group, List.of())));
        });
    return commits;
  }

  /** Returns the topics on which each group has committed. */
  public Map<String, Set<String>> committedTopics(
      Collection<String> groups, Consumer<String> forbidden) {
    Map<String, Set<String>> topics = new HashMap<>();
    positions(groups, forbidden)
        .forEach(
            (group, offsets) ->
                topics.put(
                    group,
                    offsets.keySet().stream()
                        .map(TopicPartition::topic)
                        .collect(Collectors.toSet())));
    return topics;
  }

  /** Returns every offset that each group has committed, with no wait for pending ones. */
  public Map<String, Map<TopicPartition, Long>> positions(
      Collection<String> groups, Consumer<String> forbidden) {
    Map<String, List<TopicPartition>> all = new LinkedHashMap<>();
    groups.forEach(group -> all.put(group, List.of()));
    Map<String, Map<TopicPartition, Long>> positions = new HashMap<>();
    fetch(all, false, forbidden)
        .forEach(
            (group, answer) ->
                positions.put(
                    group,
                    answer.entrySet().stream()
                        .filter(commit -> commit.getValue() != null)
                        .collect(
                            Collectors.toMap(
                                Map.Entry::getKey, commit -> commit.getValue().offset()))));
    return positions;
  }

  /** Describes those that are consumer groups. Brokers before 4.0 call a missing group dead. */
  public Map<String, ConsumerGroupDescription> describe(
      Collection<String> groups, Consumer<String> forbidden) {
    Map<String, ConsumerGroupDescription> found = new TreeMap<>();
    connection
        .admin()
        .describeConsumerGroups(groups)
        .describedGroups()
        .forEach(
            (group, answer) -> {
              try {
                if (answer.get().groupState() != GroupState.DEAD) {
                  found.put(group, answer.get());
                }
              } catch (ExecutionException | InterruptedException e) {
                Throwable cause = e.getCause();
                // The client takes a group of another protocol, such as Connect's workers, for a
                // bad argument.
                boolean missing =
                    cause instanceof GroupIdNotFoundException
                        || cause instanceof IllegalArgumentException;
                if (cause instanceof AuthorizationException) {
                  forbidden.accept(group);
                } else if (!missing) {
                  throw connection.explain("describe group " + shown(group), e);
                }
              }
            });
    return found;
  }

  /** Describes a consumer group that must exist. */
  public ConsumerGroupDescription describe(String group) {
    Consumer<String> forbidden =
        unused -> {
          throw connection.explain(
              "describe group " + shown(group), GroupAuthorizationException.forGroupId(group));
        };
    return describe(List.of(group), forbidden).values().stream()
        .findAny()
        .orElseThrow(
            () ->
                new BadInputException(
                    "There is no consumer group "
                        + shown(group)
                        + " on "
                        + connection.bootstrapServers()
                        + "; 'kafka-consumer-groups --list' shows the groups."));
  }

  /** For a group that must be known: what to do when it is forbidden. */
  public void failForbidden(String group) {
    throw connection.explain(
        "fetch the offsets of group " + shown(group),
        GroupAuthorizationException.forGroupId(group));
  }

  public static String shown(String group) {
    return Key.of(group).quoted();
  }

  public static List<Finding> skipped(Collection<String> forbidden) {
    return forbidden.isEmpty()
        ? List.of()
        : List.of(
            GroupCode.GROUP_SKIPPED.warning(
                "Not checked, for lack of permission: group "
                    + Words.list(forbidden.stream().map(Groups::shown).toList(), 5)
                    + ".",
                "Grant this principal Describe on the group."));
  }

  static List<Finding> pending(Map<String, Commits> commits) {
    return commits.entrySet().stream()
        .filter(group -> !group.getValue().pending().isEmpty())
        .map(group -> ReadNotes.pendingOffsets(group.getKey(), group.getValue().pending()))
        .toList();
  }

  /** An empty list of partitions stands for all on which the group has committed. */
  private Map<String, Map<TopicPartition, OffsetAndMetadata>> fetch(
      Map<String, List<TopicPartition>> partitions, boolean stable, Consumer<String> forbidden) {
    List<String> groups = List.copyOf(partitions.keySet());
    Map<String, Map<TopicPartition, OffsetAndMetadata>> answers = new LinkedHashMap<>();
    for (int from = 0; from < groups.size(); from += GROUPS_IN_A_CALL) {
      List<String> some = groups.subList(from, Math.min(groups.size(), from + GROUPS_IN_A_CALL));
      Map<String, ListConsumerGroupOffsetsSpec> request = new HashMap<>();
      for (String group : some) {
        List<TopicPartition> asked = requireNonNull(partitions.get(group));
        request.put(
            group,
            new ListConsumerGroupOffsetsSpec().topicPartitions(asked.isEmpty() ? null : asked));
      }
      var result =
          connection
              .admin()
              .listConsumerGroupOffsets(
                  request, new ListConsumerGroupOffsetsOptions().requireStable(stable));
      for (String group : some) {
        connection
            .awaitUnless(
                AuthorizationException.class,
                "fetch the offsets of group " + shown(group),
                result.partitionsToOffsetAndMetadata(group))
            .ifPresentOrElse(answer -> answers.put(group, answer), () -> forbidden.accept(group));
      }
    }
    return answers;
  }
}

package dev.kpart.cluster.internal.groups;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.Retry;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupCommits.Commit;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.offsets.PartitionId;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;

/** Fetches the committed offsets of any number of groups at once. */
record CommitFetcher(Connection connection, Consumer<String> forbidden) {
  /** A call has one timeout for all its groups, and before Kafka 3.0 two requests for each. */
  private static final int GROUPS_IN_A_CALL = 200;

  Map<String, GroupCommits> all(Collection<String> groups) {
    Map<String, List<TopicPartition>> everything = new LinkedHashMap<>();
    groups.forEach(group -> everything.put(group, List.of()));
    return plain(fetch(everything, false), Map.of());
  }

  /**
   * Kafka leaves a pending partition out of its answer, and answers null for one without a commit.
   * A busy group always has some pending, so each need only be seen settled once.
   */
  Map<String, GroupCommits> on(
      Collection<String> groups, List<TopicPartition> partitions, Duration wait) {
    Map<String, Map<TopicPartition, OffsetAndMetadata>> found = new LinkedHashMap<>();
    Map<String, List<TopicPartition>> pending = new LinkedHashMap<>();
    groups.forEach(group -> pending.put(group, partitions));
    Retry.until(
        wait,
        () -> {
          var answers = fetch(pending, true);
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
    fetch(pending, false)
        .forEach((group, answer) -> requireNonNull(found.get(group)).putAll(answer));

    return plain(found, pending);
  }

  static PartitionId id(TopicPartition partition) {
    return new PartitionId(partition.topic(), partition.partition());
  }

  private static Map<String, GroupCommits> plain(
      Map<String, Map<TopicPartition, OffsetAndMetadata>> answers,
      Map<String, List<TopicPartition>> pending) {
    Map<String, GroupCommits> commits = new LinkedHashMap<>();
    answers.forEach(
        (group, answer) -> {
          Map<PartitionId, Commit> offsets = new HashMap<>();
          answer.forEach(
              (partition, commit) -> {
                if (commit != null) {
                  offsets.put(id(partition), new Commit(commit.offset(), commit.metadata()));
                }
              });
          commits.put(
              group,
              new GroupCommits(
                  offsets,
                  pending.getOrDefault(group, List.of()).stream().map(CommitFetcher::id).toList()));
        });
    return commits;
  }

  /** An empty list of partitions stands for all on which the group has committed. */
  private Map<String, Map<TopicPartition, OffsetAndMetadata>> fetch(
      Map<String, List<TopicPartition>> partitions, boolean stable) {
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
                "fetch the offsets of group " + GroupNotes.shown(group),
                result.partitionsToOffsetAndMetadata(group))
            .ifPresentOrElse(answer -> answers.put(group, answer), () -> forbidden.accept(group));
      }
    }
    return answers;
  }
}

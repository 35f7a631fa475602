package dev.kpart.cluster.internal.lag;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.IncompleteException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Lists offsets of many topics in one call. A topic that fails once is not asked about again. */
final class PartitionOffsets {
  private final Connection connection;
  private final Map<String, List<TopicPartition>> topics = new TreeMap<>();
  private final Map<String, String> failures = new TreeMap<>();

  /** Topics that no longer exist are left out. */
  PartitionOffsets(Connection connection, Set<String> names) {
    this.connection = connection;
    connection
        .admin()
        .describeTopics(names)
        .topicNameValues()
        .forEach(
            (name, answer) ->
                await(name, answer)
                    .ifPresent(
                        topic ->
                            topics.put(
                                name,
                                IntStream.range(0, topic.partitions().size())
                                    .mapToObj(p -> new TopicPartition(name, p))
                                    .toList())));
  }

  List<TopicPartition> partitions(String topic) {
    return topics.getOrDefault(topic, List.of());
  }

  /** Why each topic that has dropped out could not be read. */
  Map<String, String> failures() {
    return failures;
  }

  Map<TopicPartition, Long> list(OffsetSpec spec, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    topics.values().forEach(partitions -> partitions.forEach(p -> request.put(p, spec)));
    ListOffsetsResult result =
        connection.admin().listOffsets(request, new ListOffsetsOptions(isolation));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (TopicPartition partition : request.keySet()) {
      await(partition.topic(), result.partitionResult(partition))
          .ifPresentOrElse(
              answer -> offsets.put(partition, answer.offset()),
              () -> topics.remove(partition.topic()));
    }
    return offsets;
  }

  private <T> Optional<T> await(String topic, Future<T> answer) {
    try {
      return connection.awaitUnless(
          UnknownTopicOrPartitionException.class, "list the offsets of " + topic, answer);
    } catch (IncompleteException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      failures.put(topic, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }
}

package dev.kpart.cluster.internal;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;

import dev.kpart.internal.Retry;
import dev.kpart.internal.offsets.TopicOffsets;
import dev.kpart.internal.table.CommittedEnds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The one place that asks the brokers for the offsets of partitions. */
public record OffsetLister(Connection connection) {
  /** Brokers learn of a new topic one by one, and Kafka's client gives up on one that has not. */
  private static final Duration NEW_TOPIC_WAIT = Duration.ofSeconds(3);

  /** Takes a topic of which some partition gave no answer. */
  @FunctionalInterface
  public interface Unanswered {
    Unanswered FAIL =
        (topic, gone, explained) -> {
          throw explained;
        };

    void accept(String topic, boolean gone, RuntimeException explained);
  }

  public TopicOffsets of(TopicInfo topic) {
    return requireNonNull(
        of(Map.of(topic.name(), topic.partitions()), Unanswered.FAIL).get(topic.name()));
  }

  /** Takes topics with their partition counts. One that fails is left out. */
  public Map<String, TopicOffsets> of(Map<String, Integer> topics, Unanswered unanswered) {
    // In this order, a committed end below the written one is held back, and not merely older.
    Map<String, long[]> written = written(topics, unanswered);
    Map<String, long[]> committed =
        whole(counts(written), OffsetSpec.latest(), READ_COMMITTED, unanswered);
    Map<String, TopicOffsets> offsets = new TreeMap<>();
    whole(counts(committed), OffsetSpec.earliest(), READ_UNCOMMITTED, unanswered)
        .forEach(
            (topic, starts) -> {
              long[] ends = requireNonNull(written.get(topic));
              long[] stable = requireNonNull(committed.get(topic));
              Arrays.setAll(stable, p -> Math.min(stable[p], ends[p]));
              offsets.put(topic, new TopicOffsets(topic, starts, new CommittedEnds(ends, stable)));
            });
    return offsets;
  }

  /** Returns each partition's end, past any open transaction and any marker. */
  public long[] written(TopicInfo topic) {
    return one(topic, OffsetSpec.latest(), READ_UNCOMMITTED);
  }

  public Map<String, long[]> written(Map<String, Integer> topics, Unanswered unanswered) {
    return whole(topics, OffsetSpec.latest(), READ_UNCOMMITTED, unanswered);
  }

  /** Returns where a read_committed reader must stop for now. */
  public long[] committed(TopicInfo topic) {
    return one(topic, OffsetSpec.latest(), READ_COMMITTED);
  }

  public long[] starts(TopicInfo topic) {
    return one(topic, OffsetSpec.earliest(), READ_UNCOMMITTED);
  }

  /** Returns each partition's first offset that is stamped at this time or later, or else -1. */
  public long[] since(TopicInfo topic, long millis) {
    return one(topic, OffsetSpec.forTimestamp(Math.max(0, millis)), READ_UNCOMMITTED);
  }

  public Map<String, long[]> since(
      Map<String, Integer> topics, long millis, Unanswered unanswered) {
    return whole(
        topics, OffsetSpec.forTimestamp(Math.max(0, millis)), READ_UNCOMMITTED, unanswered);
  }

  /**
   * Returns the answers, with their timestamps and leader epochs, of the partitions whose leaders
   * give one within {@code patience}.
   */
  public Map<TopicPartition, ListOffsetsResultInfo> list(
      Collection<TopicPartition> partitions,
      OffsetSpec spec,
      IsolationLevel isolation,
      Duration patience,
      Unanswered unanswered) {
    Map<TopicPartition, ListOffsetsResultInfo> answers = new HashMap<>();
    Map<String, Exception> failures = new TreeMap<>();
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, spec));
    ListOffsetsOptions options =
        new ListOffsetsOptions(isolation).timeoutMs(Math.toIntExact(patience.toMillis()));
    Retry.until(
        Collections.min(List.of(NEW_TOPIC_WAIT, patience)),
        () -> {
          ListOffsetsResult result = connection.admin().listOffsets(request, options);
          failures.values().removeIf(OffsetLister::isUnknownTopic);
          for (TopicPartition partition : List.copyOf(request.keySet())) {
            try {
              answers.put(partition, result.partitionResult(partition).get());
              request.remove(partition);
            } catch (ExecutionException e) {
              failures.put(partition.topic(), e);
              if (!isUnknownTopic(e)) {
                request.remove(partition);
              }
            } catch (InterruptedException e) {
              throw connection.explain("list the offsets of " + partition.topic(), e);
            }
          }
          return request;
        },
        Map::isEmpty);
    failures.forEach(
        (topic, e) ->
            unanswered.accept(
                topic, isUnknownTopic(e), connection.explain("list the offsets of " + topic, e)));
    return answers;
  }

  private long[] one(TopicInfo topic, OffsetSpec spec, IsolationLevel isolation) {
    return requireNonNull(
        whole(Map.of(topic.name(), topic.partitions()), spec, isolation, Unanswered.FAIL)
            .get(topic.name()));
  }

  private Map<String, long[]> whole(
      Map<String, Integer> topics,
      OffsetSpec spec,
      IsolationLevel isolation,
      Unanswered unanswered) {
    List<TopicPartition> partitions = new ArrayList<>();
    Map<String, long[]> offsets = new TreeMap<>();
    topics.forEach(
        (topic, count) -> {
          offsets.put(topic, new long[count]);
          IntStream.range(0, count).forEach(p -> partitions.add(new TopicPartition(topic, p)));
        });
    var answers = list(partitions, spec, isolation, connection.timeout(), unanswered);
    for (TopicPartition partition : partitions) {
      ListOffsetsResultInfo answer = answers.get(partition);
      long[] ofTopic = offsets.get(partition.topic());
      if (answer == null) {
        offsets.remove(partition.topic());
      } else if (ofTopic != null) {
        ofTopic[partition.partition()] = answer.offset();
      }
    }
    return offsets;
  }

  private static Map<String, Integer> counts(Map<String, long[]> offsets) {
    return offsets.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, topic -> topic.getValue().length));
  }

  private static boolean isUnknownTopic(Exception failure) {
    return failure.getCause() instanceof UnknownTopicOrPartitionException;
  }
}

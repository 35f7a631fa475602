package dev.kpart.cluster.internal.scan;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.IncompleteException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a read of many topics from waiting out the timeout for each. After the first timeout, one
 * short question shows which of the remaining topics have a leader that does not answer.
 * Thread-safe.
 */
public final class StalledTopics {
  private final Connection connection;
  private final List<String> remaining;
  private final Set<String> skipped = new HashSet<>();
  private final Set<String> begunSinceQuestion = new HashSet<>();
  private volatile boolean lastTimedOut;

  /** Takes the topics in the order in which they are read. */
  public StalledTopics(Connection connection, List<String> topics) {
    this.connection = connection;
    this.remaining = new ArrayList<>(topics);
  }

  /** Reads a topic, or fails at once if that would only time out. */
  public <T> T read(String topic, Function<String, T> reader) {
    begin(topic);
    try {
      T result = reader.apply(topic);
      lastTimedOut = false;
      return result;
    } catch (IncompleteException e) {
      if (isTimeout(e)) {
        skipUnanswering(topic);
      }
      throw e;
    }
  }

  private synchronized void begin(String topic) {
    remaining.remove(topic);
    if (skipped.contains(topic)) {
      throw new IncompleteException(
          "Not read, since its brokers do not answer; check that they are up and reachable, or"
              + " raise --timeout.");
    }
    begunSinceQuestion.add(topic);
  }

  private synchronized void skipUnanswering(String timedOut) {
    // A read that another thread began before the last question says nothing new.
    if (begunSinceQuestion.contains(timedOut) && !remaining.isEmpty()) {
      skipped.addAll(remaining);
      // Two in a row show that an answer to the question proves nothing here.
      skipped.removeAll(lastTimedOut ? Set.of() : answering());
      lastTimedOut = true;
      begunSinceQuestion.clear();
    }
  }

  private Set<String> answering() {
    int millis = (int) (connection.timeout().toMillis() / 4);
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    Set<String> answering = new HashSet<>();
    connection
        .admin()
        .describeTopics(remaining, new DescribeTopicsOptions().timeoutMs(millis))
        .topicNameValues()
        .forEach(
            (topic, description) ->
                answer(description)
                    .filter(found -> found.partitions().stream().allMatch(p -> p.leader() != null))
                    .ifPresent(
                        found -> {
                          answering.add(topic);
                          found
                              .partitions()
                              .forEach(
                                  p ->
                                      ends.put(
                                          new TopicPartition(topic, p.partition()),
                                          OffsetSpec.latest()));
                        }));
    ListOffsetsResult result =
        connection.admin().listOffsets(ends, new ListOffsetsOptions().timeoutMs(millis));
    ends.keySet().stream()
        .filter(partition -> answer(result.partitionResult(partition)).isEmpty())
        .forEach(partition -> answering.remove(partition.topic()));
    return answering;
  }

  private <T> Optional<T> answer(Future<T> future) {
    return connection.awaitUnless(KafkaException.class, "reach the topics' leaders", future);
  }

  private static boolean isTimeout(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof TimeoutException || isTimeout(failure.getCause()));
  }
}

package dev.kpart.cluster.internal.scan;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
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
          Prose.of(
              "Not read, since its brokers do not answer; check that they are up and reachable, or"
                  + " %s.",
              Flag.TIMEOUT.after("raise")));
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
    Duration patience = connection.timeout().dividedBy(4);
    List<TopicPartition> led = new ArrayList<>();
    connection
        .admin()
        .describeTopics(remaining, new DescribeTopicsOptions().timeoutMs((int) patience.toMillis()))
        .topicNameValues()
        .forEach(
            (topic, description) ->
                connection
                    .awaitUnless(KafkaException.class, "reach the topics' leaders", description)
                    .stream()
                    .filter(found -> found.partitions().stream().allMatch(p -> p.leader() != null))
                    .flatMap(found -> found.partitions().stream())
                    .forEach(p -> led.add(new TopicPartition(topic, p.partition()))));
    Set<String> answering = new HashSet<>(led.stream().map(TopicPartition::topic).toList());
    connection
        .offsets()
        .list(
            led,
            OffsetSpec.latest(),
            IsolationLevel.READ_UNCOMMITTED,
            patience,
            (topic, gone, why) -> answering.remove(topic));
    return answering;
  }

  private static boolean isTimeout(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof TimeoutException || isTimeout(failure.getCause()));
  }
}

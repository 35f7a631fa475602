package dev.kpart.cluster.internal.scan;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.Deadline;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.Pause;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * A consumer whose polls are bounded in memory, in rate and in time without progress. Keys and
 * values are views of a whole fetch. Its methods throw Kafka's exceptions, for {@link
 * Connection#explain}.
 */
public final class Fetcher implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
  private final PollBudget budget;
  private final RateLimit.Meter rate;
  private final Deadline deadline;
  private boolean idle;

  /**
   * Makes a consumer, one poll of which holds about {@code pollBytes} beyond its largest record.
   */
  public Fetcher(Connection connection, TopicInfo topic, Map<String, ?> settings, long pollBytes) {
    budget = new PollBudget(pollBytes);
    consumer = connection.consumer(topic, budget.deserializer(), budget.deserializer(), settings);
    rate = connection.readLimit().reading(consumer.metrics());
    deadline = connection.deadline();
  }

  /** The consumer, to assign, seek and pause. */
  public KafkaConsumer<ByteBuffer, ByteBuffer> consumer() {
    return consumer;
  }

  /** Waits a little for records. Call {@link #progressed} if they were of use. */
  public ConsumerRecords<ByteBuffer, ByteBuffer> poll() {
    // A poll that gives nothing may have been part of a fetch, which must be read on to its end.
    if (idle) {
      deadline.check();
    } else {
      Duration pause = rate.pause();
      if (!pause.isZero()) {
        Pause.of(Collections.min(List.of(pause, POLL)));
        return ConsumerRecords.empty();
      }
      deadline.restart();
    }
    idle = true;
    budget.reset();
    return consumer.poll(POLL);
  }

  public void progressed() {
    idle = false;
  }

  @Override
  @SuppressWarnings(
      "deprecation") // Its successor is missing from a library user's older kafka-clients.
  public void close() {
    consumer.close(Duration.ZERO);
  }
}

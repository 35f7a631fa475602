package dev.kpart.cluster.internal;

import dev.kpart.internal.Pause;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.common.KafkaException;

/**
 * Keeps what a producer has on its way to about what the brokers took in the last two seconds.
 * Under a quota, a full buffer would take longer to drain than a transaction may last.
 */
public final class UnacknowledgedWrites {
  private static final long LEAST_BYTES = 128 << 10;
  private static final long MOST_BYTES = 16 << 20;
  private static final long PERIOD_NANOS = Duration.ofSeconds(1).toNanos();
  private static final Duration POLL = Duration.ofMillis(1);

  private final Deadline deadline;
  private final long mostBytes;
  private final AtomicLong acknowledged = new AtomicLong();
  private final AtomicReference<Exception> failure = new AtomicReference<>();
  private long sent;
  private long allowedBytes;
  private long periodStart = System.nanoTime();
  private long atPeriodStart;
  private long atLastPeriodStart;

  public UnacknowledgedWrites(Connection connection) {
    this.deadline = connection.deadline();
    this.mostBytes = connection.writeLimit().burstBytes(MOST_BYTES);
  }

  /** Waits until there is room for a record of this size, and returns the callback for its send. */
  public Callback add(int recordBytes) {
    // An empty record must count too, or nothing would wait for it.
    long bytes = recordBytes + 1L;
    if (outstanding() + bytes > allowedBytes) {
      awaitWhile(() -> outstanding() + bytes > adjustAllowance());
    }
    throwIfFailed();
    sent += bytes;
    return (metadata, error) -> {
      if (error != null) {
        failure.compareAndSet(null, error);
      }
      acknowledged.addAndGet(bytes);
    };
  }

  /** Unlike the producer's own flush, this gives up. It throws Kafka's exceptions. */
  public void awaitAll() {
    awaitWhile(() -> true);
    throwIfFailed();
  }

  private void awaitWhile(BooleanSupplier tooMany) {
    for (long before = -1, now = outstanding();
        now > 0 && tooMany.getAsBoolean();
        before = now, now = outstanding()) {
      throwIfFailed();
      if (now != before) {
        deadline.restart();
      }
      deadline.check();
      Pause.of(POLL);
    }
  }

  private long adjustAllowance() {
    long now = System.nanoTime();
    if (now - periodStart > PERIOD_NANOS) {
      periodStart = now;
      atLastPeriodStart = atPeriodStart;
      atPeriodStart = acknowledged.get();
    }
    allowedBytes =
        Math.min(mostBytes, Math.max(LEAST_BYTES, acknowledged.get() - atLastPeriodStart));
    return allowedBytes;
  }

  private long outstanding() {
    return sent - acknowledged.get();
  }

  private void throwIfFailed() {
    Exception first = failure.get();
    if (first != null) {
      throw new KafkaException(first);
    }
  }
}

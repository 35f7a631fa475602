package dev.kpart.cluster.internal;

import dev.kpart.internal.Words;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Ends a wait in which the cluster makes no progress for the timeout. Kafka's clients do not: a
 * poll never fails for a broker that is down, and a flush can wait for ever.
 */
public final class Deadline {
  /** A quota that is too small for a single batch throttles for ever. */
  private static final int MOST_TIMEOUTS_THROTTLED = 20;

  private final Duration timeout;
  private final Throttling throttling;
  private final AtomicLong lastProgressOfAny;
  private volatile long since;

  Deadline(Duration timeout, Throttling throttling, AtomicLong lastProgressOfAny) {
    this.timeout = timeout;
    this.throttling = throttling;
    this.lastProgressOfAny = lastProgressOfAny;
    restart();
  }

  /** Call on progress, and when a wait begins. */
  public void restart() {
    since = System.nanoTime();
    lastProgressOfAny.lazySet(since);
  }

  /** Throws Kafka's exception for a timeout or a quota, for {@link Connection#explain}. */
  public void check() {
    long now = System.nanoTime();
    if (now - since <= timeout.toNanos()) {
      return;
    }
    if (now - throttling.throttledUntil() > timeout.toNanos()) {
      throw new TimeoutException();
    }
    // Clients share a quota, so one may get nothing for as long as another is served.
    Duration most = timeout.multipliedBy(MOST_TIMEOUTS_THROTTLED);
    if (now - lastProgressOfAny.get() > most.toNanos()) {
      throw new ThrottlingQuotaExceededException(
          "the broker's quota has let nothing through for " + Words.duration(most.toMillis()));
    }
  }
}

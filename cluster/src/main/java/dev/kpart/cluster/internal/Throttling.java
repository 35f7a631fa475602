package dev.kpart.cluster.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.WeakHashMap;
import org.apache.kafka.common.Metric;

/**
 * Follows what the brokers' quotas do to one connection's clients. A broker that throttles a client
 * says for how long, and the client then sends it nothing: that silence is not a failure.
 */
final class Throttling implements AutoCloseable {
  /** Short, so that a client's longest throttle is that of the last second or two. */
  static final Map<String, Object> METRIC_SETTINGS =
      Map.of("metrics.sample.window.ms", 1_000, "metrics.num.samples", 2);

  private static final long SAMPLE_MILLIS = 200;

  private final Set<Metric> throttleTimes = Collections.newSetFromMap(new WeakHashMap<>());
  private final Timer sampler = new Timer("kpart-throttling", true);
  private Runnable listener = () -> {};
  private long throttledUntil = System.nanoTime();
  private boolean seen;

  Throttling() {
    sampler.schedule(
        new TimerTask() {
          @Override
          public void run() {
            sample();
          }
        },
        SAMPLE_MILLIS,
        SAMPLE_MILLIS);
  }

  /** Follows a client's metric of its longest recent throttle, until the client is collected. */
  synchronized void follow(Metric throttleTime) {
    throttleTimes.add(throttleTime);
  }

  synchronized void onFirst(Runnable action) {
    listener = action;
  }

  /** Returns the {@link System#nanoTime} at which the last throttle ends, or ended. */
  synchronized long throttledUntil() {
    return throttledUntil;
  }

  synchronized boolean seen() {
    return seen;
  }

  @Override
  public void close() {
    sampler.cancel();
  }

  private synchronized void sample() {
    // NaN, which a client without recent answers gives, becomes 0.
    long millis = throttleTimes.stream().mapToLong(ClientMetrics::value).max().orElse(0);
    if (millis <= 0) {
      return;
    }
    long until = System.nanoTime() + Duration.ofMillis(millis).toNanos();
    if (until - throttledUntil > 0) {
      throttledUntil = until;
    }
    if (!seen) {
      seen = true;
      listener.run();
    }
  }
}

package dev.kpart.cluster.internal;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;

/** Holds all the clients that share it to so many bytes a second on the wire. Thread-safe. */
public final class RateLimit {
  /** Stands for no limit. */
  public static final long NONE = Long.MAX_VALUE;

  /** The most time that an idle client may save up. */
  private static final long BURST_NANOS = Duration.ofMillis(250).toNanos();

  private final long bytesPerSecond;
  private long paidUntil = System.nanoTime();

  RateLimit(long bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond;
  }

  /** One client's share of the limit. */
  public final class Meter {
    private final Metric byteTotal;
    private long counted;

    private Meter(Metric byteTotal) {
      this.byteTotal = byteTotal;
    }

    /** Counts what the client has transferred, and returns how long it must now pause. */
    public Duration pause() {
      if (bytesPerSecond == NONE) {
        return Duration.ZERO;
      }
      long before = counted;
      counted = ClientMetrics.value(byteTotal);
      return charge(counted - before);
    }
  }

  public Meter reading(Map<MetricName, ? extends Metric> clientMetrics) {
    return new Meter(ClientMetrics.named(clientMetrics, "incoming-byte-total"));
  }

  public Meter writing(Map<MetricName, ? extends Metric> clientMetrics) {
    return new Meter(ClientMetrics.named(clientMetrics, "outgoing-byte-total"));
  }

  /** Returns what one client may transfer at once: half a second's worth, and at most this. */
  public int burstBytes(long most) {
    return (int) Math.min(most, Math.max(1, bytesPerSecond / 2));
  }

  private synchronized Duration charge(long bytes) {
    long now = System.nanoTime();
    long debt = Math.max(-BURST_NANOS, paidUntil - now) + (long) (bytes * 1e9 / bytesPerSecond);
    paidUntil = now + debt;
    return Duration.ofNanos(Math.max(0, debt));
  }
}

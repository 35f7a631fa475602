package dev.kpart.cluster.internal;

import java.util.Map;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;

/** Kafka's clients tell of throttling and of bytes on the wire only through their metrics. */
final class ClientMetrics {
  private ClientMetrics() {}

  static Metric named(Map<MetricName, ? extends Metric> metrics, String name) {
    return metrics.values().stream()
        .filter(metric -> metric.metricName().name().equals(name))
        .filter(metric -> !metric.metricName().tags().containsKey("node-id"))
        .findFirst()
        .orElseThrow();
  }

  static long value(Metric metric) {
    return ((Number) metric.metricValue()).longValue();
  }
}

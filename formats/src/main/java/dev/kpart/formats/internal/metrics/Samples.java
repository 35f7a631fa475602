package dev.kpart.formats.internal.metrics;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the values of one scrape or one report. */
final class Samples {
  private final Map<Metric, Map<Labels, Double>> values = new EnumMap<>(Metric.class);

  private final Map<String, String> owners = new HashMap<>();

  /** Gives the label "owner" to the values that are set for this topic from now on. */
  void owner(String topic, @Nullable String owner) {
    if (owner != null) {
      owners.put(topic, owner);
    }
  }

  /** Sets a value. The labels are in the order in which the metric names them. */
  void set(Metric metric, double value, String... labels) {
    Labels given = Labels.of(metric.labels(), List.of(labels));
    String owner = owners.get(given.get("topic"));
    values
        .computeIfAbsent(metric, unused -> new HashMap<>())
        .put(owner == null ? given : given.add("owner", owner), value);
  }

  MetricSnapshots snapshots() {
    MetricSnapshots.Builder all = MetricSnapshots.builder();
    values.forEach(
        (metric, points) -> {
          if (metric.isCounter()) {
            CounterSnapshot.Builder counter =
                CounterSnapshot.builder()
                    .name(metric.fullName().replaceFirst("_total$", ""))
                    .help(metric.help());
            points.forEach(
                (labels, value) ->
                    counter.dataPoint(
                        CounterDataPointSnapshot.builder().labels(labels).value(value).build()));
            all.metricSnapshot(counter.build());
          } else {
            GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name(metric.fullName()).help(metric.help());
            points.forEach(
                (labels, value) ->
                    gauge.dataPoint(
                        GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
            all.metricSnapshot(gauge.build());
          }
        });
    return all.build();
  }
}

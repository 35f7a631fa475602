package dev.kpart.formats.internal.metrics;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.watch.WatchStatus;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Supplier;

/** Serves a watch's metrics to Prometheus. */
public final class WatchMetrics implements AutoCloseable {
  private final HTTPServer server;

  /** Takes any free port for 0. */
  public WatchMetrics(String address, int port, Supplier<List<WatchStatus>> status) {
    PrometheusRegistry registry = new PrometheusRegistry();
    registry.register((MultiCollector) () -> samples(status.get()).snapshots());
    try {
      server =
          HTTPServer.builder()
              .inetAddress(InetAddress.getByName(address))
              .port(port)
              .registry(registry)
              .buildAndStart();
    } catch (IOException e) {
      throw new BadInputException(
          Prose.of(
              "Cannot serve metrics on %s:%s (%s); %s.",
              Key.of(address), port, e, Flag.PORT.and(Flag.BIND).after("check")),
          e);
    }
  }

  public int port() {
    return server.getPort();
  }

  @Override
  public void close() {
    server.close();
  }

  private static Samples samples(List<WatchStatus> topics) {
    Samples samples = new Samples();
    samples.set(
        Metric.WATCH_TOPICS, (double) topics.stream().filter(topic -> !topic.isGone()).count());
    for (WatchStatus status : topics) {
      String topic = status.topic();
      samples.owner(topic, status.owner());
      status
          .findings()
          .forEach(
              finding ->
                  samples.set(
                      Metric.FINDING, 1, topic, finding.code(), Words.of(finding.severity())));
      if (status.isGone()) {
        continue;
      }
      for (int p = 0; p < status.records().size(); p++) {
        samples.set(
            Metric.RECORDS_TOTAL, status.records().get(p).doubleValue(), topic, String.valueOf(p));
      }
      samples.set(Metric.PARTITIONS, status.records().size(), topic);
      samples.set(Metric.MISPLACED_RECORDS_TOTAL, (double) status.misplacedRecords(), topic);
      Long outOfOrder = status.outOfOrderRecords();
      if (outOfOrder != null) {
        samples.set(Metric.OUT_OF_ORDER_RECORDS_TOTAL, outOfOrder.doubleValue(), topic);
        samples.set(Metric.REPEATED_RECORDS_TOTAL, (double) status.repeatedRecords(), topic);
      }
      samples.set(Metric.WATCH_LAG_RECORDS, (double) status.lagRecords(), topic);
      samples.set(Metric.WATCH_SKIPPED_RECORDS_TOTAL, (double) status.skippedRecords(), topic);
      samples.set(
          Metric.WATCH_READ_TIMESTAMP_SECONDS, (double) status.readUpTo().getEpochSecond(), topic);
      samples.set(Metric.WATCH_WRITER_KNOWN, status.knowsWriter() ? 1 : 0, topic);
    }
    return samples;
  }
}

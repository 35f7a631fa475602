package dev.kpart.formats.internal.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Finding;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Words;
import dev.kpart.internal.check.CheckReport;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;

/** A check in Prometheus's text format, for a textfile collector or a push gateway. */
public final class CheckMetrics {
  private CheckMetrics() {}

  public static String of(CheckReport report, Instant time) {
    Samples samples = new Samples();
    for (CheckReport.Topic topic : report.topics()) {
      samples.owner(topic.topic(), topic.owner());
      if (topic.partitions() != null) {
        samples.set(Metric.PARTITIONS, topic.partitions(), topic.topic());
      }
      topic.findings().stream()
          .filter(item -> item.severity() != Finding.Severity.INFO)
          .forEach(
              item ->
                  samples.set(
                      item.accepted() ? Metric.ACCEPTED_FINDING : Metric.FINDING,
                      1,
                      topic.topic(),
                      item.code(),
                      Words.of(item.severity())));
    }
    for (CheckReport.Group group : report.groups()) {
      group
          .needingAttention()
          .forEach(
              item ->
                  samples.set(
                      Metric.GROUP_FINDING,
                      1,
                      group.group(),
                      item.code(),
                      Words.of(item.severity())));
    }
    for (Verdict verdict : Verdict.values()) {
      samples.set(
          Metric.CHECK_TOPICS,
          (double) report.topics().stream().filter(topic -> topic.verdict() == verdict).count(),
          Words.of(verdict));
    }
    samples.set(Metric.CHECK_COMPLETE, report.isIncomplete() ? 0 : 1);
    samples.set(Metric.CHECK_TIMESTAMP_SECONDS, (double) time.getEpochSecond());
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, samples.snapshots());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString(UTF_8);
  }
}

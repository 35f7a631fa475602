package dev.kpart.formats.internal.csv;

import dev.kpart.Finding;
import dev.kpart.audit.OrderCheck;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.audit.AuditReport;
import java.io.Writer;
import java.util.stream.Collectors;

/** Audits as CSV, a row for each topic. */
public final class AuditCsv {
  private AuditCsv() {}

  public static void write(AuditReport report, Writer out) {
    Csv csv =
        new Csv(
            out,
            "topic",
            "verdict",
            "partitions",
            "records",
            "keys",
            "nullKeys",
            "splitKeys",
            "unexplainedKeys",
            "lookalikeKeys",
            "zombieKeys",
            "writers",
            "findings",
            "outOfOrderRecords",
            "repeatedRecords",
            "missingRecords",
            "orderCause",
            "owner");
    for (TopicAudit t : report.topics()) {
      OrderCheck order = t.order();
      csv.row(
          t.topic(),
          t.verdict(),
          t.partitions(),
          t.records(),
          t.keys(),
          t.nullKeys(),
          t.splitKeys(),
          t.unexplainedKeys(),
          t.lookalikeKeys(),
          t.zombieKeys(),
          t.writers().stream()
              .map(writer -> writer.scheme() + ":" + writer.partitions())
              .collect(Collectors.joining(" ")),
          t.findings().stream().map(Finding::code).distinct().collect(Collectors.joining(" ")),
          order == null ? null : Long.valueOf(order.outOfOrderRecords()),
          order == null ? null : order.repeatedRecords(),
          order == null ? null : order.missingRecords(),
          order == null ? null : order.cause(),
          t.owner());
    }
  }
}

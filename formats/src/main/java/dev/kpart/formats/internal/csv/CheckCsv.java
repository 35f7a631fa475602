package dev.kpart.formats.internal.csv;

import dev.kpart.internal.check.CheckReport;
import java.io.Writer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A check as CSV, a row for each topic and each group. */
public final class CheckCsv {
  private CheckCsv() {}

  public static void write(CheckReport report, Writer out) {
    Csv csv =
        new Csv(
            out,
            "topic",
            "group",
            "verdict",
            "partitions",
            "records",
            "findings",
            "accepted",
            "sampled",
            "owner");
    for (CheckReport.Topic topic : report.topics()) {
      csv.row(
          topic.topic(),
          null,
          topic.verdict(),
          topic.partitions(),
          topic.records(),
          codes(topic, CheckReport.Item::needsAttention),
          codes(topic, CheckReport.Item::accepted),
          topic.sampled(),
          topic.owner());
    }
    for (CheckReport.Group group : report.groups()) {
      csv.row(
          null,
          group.group(),
          group.verdict(),
          null,
          null,
          codes(group, CheckReport.Item::needsAttention),
          codes(group, CheckReport.Item::accepted),
          null,
          null);
    }
  }

  private static String codes(CheckReport.Part part, Predicate<CheckReport.Item> wanted) {
    return part.findings().stream()
        .filter(wanted)
        .map(CheckReport.Item::code)
        .distinct()
        .collect(Collectors.joining(" "));
  }
}

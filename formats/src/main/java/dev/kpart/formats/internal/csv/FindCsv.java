package dev.kpart.formats.internal.csv;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.kpart.Key;
import dev.kpart.internal.find.FindReport;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.TopicsSearched;
import java.io.Writer;
import java.util.List;

/** One key's history as CSV. */
public final class FindCsv {
  private FindCsv() {}

  public static void write(FindReport report, Writer out) {
    writeTopics(new TopicsSearched(List.of(report), List.of()), out);
  }

  public static void writeTopics(TopicsSearched found, Writer out) {
    Csv csv =
        new Csv(
            out,
            found.topics().stream()
                .flatMap(report -> report.records().stream())
                .anyMatch(record -> record.key() != null && record.key().decoded() != null),
            "partition",
            "offset",
            "timestamp",
            "key",
            "keyHex",
            "value",
            "valueHex",
            "headers",
            "producerId",
            "misplaced",
            "sequence",
            "order",
            "topic");
    found.topics().forEach(report -> rows(report, csv));
  }

  private static void rows(FindReport report, Csv csv) {
    for (Found record : report.records()) {
      csv.row(
          record.partition(),
          record.offset(),
          record.timestamp(),
          requireNonNullElse(record.key(), Key.of("")),
          record.value(),
          record.valueHex(),
          record.headers().stream()
              .map(h -> h.key() + (h.value() == null ? "" : "=" + h.value()))
              .collect(joining(",")),
          record.producerId(),
          record.misplaced(),
          record.sequence(),
          record.order(),
          report.topic());
    }
  }
}

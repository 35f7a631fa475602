package dev.kpart.formats.internal.csv;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.kpart.Key;
import dev.kpart.internal.find.FindReport;
import dev.kpart.internal.find.FindReport.Found;
import java.io.Writer;

/** One key's history as CSV. */
public final class FindCsv {
  private FindCsv() {}

  public static void write(FindReport report, Writer out) {
    Csv csv =
        new Csv(
            out,
            report.records().stream()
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
            "misplaced");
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
          record.misplaced());
    }
  }
}

package dev.kpart.formats.internal.csv;

import static java.util.stream.Collectors.joining;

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
            "partition",
            "offset",
            "timestamp",
            "key",
            "keyHex",
            "value",
            "valueHex",
            "headers");
    for (Found record : report.records()) {
      csv.row(
          record.partition(),
          record.offset(),
          record.timestamp(),
          record.key(),
          record.value(),
          record.valueHex(),
          record.headers().stream()
              .map(h -> h.key() + (h.value() == null ? "" : "=" + h.value()))
              .collect(joining(",")));
    }
  }
}

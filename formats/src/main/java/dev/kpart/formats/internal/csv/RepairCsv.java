package dev.kpart.formats.internal.csv;

import dev.kpart.internal.repair.RepairReport;
import dev.kpart.internal.repair.RepairReport.Entry;
import java.io.Writer;
import java.util.function.Consumer;

/** A repair and its keys as CSV. */
public final class RepairCsv {
  private RepairCsv() {}

  public static void write(RepairReport report, Writer out) {
    new Csv(
            out,
            "topic",
            "executed",
            "tombstones",
            "repairedKeys",
            "doubtfulKeys",
            "staleTwins",
            "recreatedKeys")
        .row(
            report.topic(),
            report.executed(),
            report.tombstones(),
            report.repairedKeys(),
            report.doubtfulKeys(),
            report.staleTwins(),
            report.recreatedKeys());
  }

  /** Starts the table of keys, and returns what writes a row. */
  public static Consumer<Entry> keys(Writer out, boolean decodesKeys) {
    Csv csv = new Csv(out, decodesKeys, "key", "keyHex", "partition", "action");
    return entry -> csv.row(entry.key(), entry.partition(), entry.action());
  }
}

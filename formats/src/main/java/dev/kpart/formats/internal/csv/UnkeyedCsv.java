package dev.kpart.formats.internal.csv;

import dev.kpart.internal.unkeyed.AllProducers;
import dev.kpart.plan.UnkeyedReport;
import java.io.Writer;

/** The load of unkeyed records as CSV. */
public final class UnkeyedCsv {
  private UnkeyedCsv() {}

  public static void write(AllProducers all, Writer out) {
    Csv csv = new Csv(out, "producer", "partition", "records");
    all.producers()
        .forEach(
            report ->
                report
                    .load()
                    .forEach(load -> csv.row(report.producer(), load.partition(), load.records())));
  }

  public static void write(UnkeyedReport report, Writer out) {
    Csv csv = new Csv(out, "partition", "records");
    report.load().forEach(load -> csv.row(load.partition(), load.records()));
  }
}

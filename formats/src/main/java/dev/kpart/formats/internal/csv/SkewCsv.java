package dev.kpart.formats.internal.csv;

import dev.kpart.internal.capacity.FiguresReport;
import dev.kpart.internal.skew.KeyComparison;
import dev.kpart.internal.skew.KeyComparison.Candidate;
import dev.kpart.plan.Load;
import dev.kpart.plan.SkewReport;
import java.io.Writer;

/** Skew as CSV: a row for each partition, or for each candidate key. */
public final class SkewCsv {
  private SkewCsv() {}

  public static void write(SkewReport report, Writer out) {
    Csv csv = new Csv(out, "partition", "records", "keys", "bytes");
    for (Load load : report.load()) {
      csv.row(load.partition(), load.records(), load.keys(), load.bytes());
    }
  }

  public static void write(FiguresReport report, Writer out) {
    Csv csv = new Csv(out, "partition", "records", "keys", "bytes");
    report.load().forEach(load -> csv.row(load.partition(), load.records(), null, load.bytes()));
  }

  public static void write(KeyComparison comparison, Writer out) {
    Csv csv = new Csv(out, "keyColumn", "keys", "busiestShare", "floorShare", "empty", "cause");
    for (Candidate candidate : comparison.candidates()) {
      SkewReport skew = candidate.skew();
      csv.row(
          candidate.keyColumn(),
          skew.keys(),
          skew.busiestShare(),
          skew.floorShare(),
          skew.emptyPartitions().size(),
          skew.cause());
    }
  }
}

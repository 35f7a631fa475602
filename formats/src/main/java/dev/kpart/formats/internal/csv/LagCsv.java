package dev.kpart.formats.internal.csv;

import dev.kpart.internal.lag.LagReport;
import java.io.Writer;

/** A group's partitions as CSV. */
public final class LagCsv {
  private LagCsv() {}

  public static void write(LagReport report, Writer out) {
    Csv csv =
        new Csv(
            out,
            "topic",
            "partition",
            "state",
            "member",
            "memberId",
            "offset",
            "lag",
            "inRate",
            "outRate");
    for (LagReport.Partition p : report.partitions()) {
      csv.row(
          p.topic(),
          p.partition(),
          p.state(),
          p.member(),
          p.memberId(),
          p.offset(),
          p.lag(),
          p.inRate(),
          p.outRate());
    }
  }
}

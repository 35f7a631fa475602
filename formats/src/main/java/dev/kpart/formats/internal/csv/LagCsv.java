package dev.kpart.formats.internal.csv;

import dev.kpart.internal.lag.GroupsReport;
import dev.kpart.internal.lag.LagReport;
import java.io.Writer;

/** A group's partitions, or several groups, as CSV. */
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
            "outRate",
            "secondsBehind",
            "lostRecords");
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
          p.outRate(),
          p.secondsBehind(),
          p.lostRecords());
    }
  }

  public static void writeGroups(GroupsReport report, Writer out) {
    Csv csv =
        new Csv(
            out,
            "group",
            "cause",
            "members",
            "lag",
            "secondsBehind",
            "lostRecords",
            "rebalances",
            "inRate",
            "outRate");
    for (LagReport g : report.groups()) {
      csv.row(
          g.group(),
          g.cause(),
          g.members().size(),
          g.lag(),
          g.secondsBehind(),
          g.lostRecords(),
          g.rebalances(),
          g.inRate(),
          g.outRate());
    }
  }
}

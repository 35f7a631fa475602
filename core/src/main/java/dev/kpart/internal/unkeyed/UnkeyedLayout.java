package dev.kpart.internal.unkeyed;

import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Layout;
import dev.kpart.plan.UnkeyedReport;
import dev.kpart.plan.UnkeyedReport.Load;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Lays out where unkeyed records go. */
public final class UnkeyedLayout {

  private static final int BARS_SHOWN = 32;
  private static final int RUNS_SHOWN = 6;

  private UnkeyedLayout() {}

  public static Layout of(UnkeyedReport report) {
    Layout out = new Layout();
    out.text(
        traffic(report)
            + ", "
            + report.producer()
            + ": "
            + (report.runs() == 1
                ? "all on one partition"
                : "runs of "
                    + Words.number(report.medianRun())
                    + ", on "
                    + Words.number(report.partitions() - report.emptyPartitions().size())
                    + " of "
                    + Words.count(report.partitions(), "partition")));
    out.labelled("CAUSE", report.findings().get(0).message()).blank();
    bars(report, out);
    out.blank()
        .labelled(
            "RUNS",
            Words.count(report.runs(), "run")
                + " in "
                + Words.number(report.batches())
                + (report.batches() == 1 ? " batch" : " batches")
                + "; median "
                + Words.count(report.medianRun(), "record")
                + ", longest "
                + Words.number(report.longestRun())
                + ".");
    if (report.runs() > 1) {
      out.labelled(
          "FIRST",
          report.timeline().stream()
                  .limit(RUNS_SHOWN)
                  .map(run -> Words.number(run.records()) + " to p" + run.partition())
                  .collect(Collectors.joining(", "))
              + (report.runs() > RUNS_SHOWN ? ", ..." : ""));
    }
    report.findings().stream().skip(1).forEach(out::finding);
    out.labelled(
        "NOTE",
        Prose.of(
            "This is one draw (%s); a real producer picks its own partitions.",
            Flag.SEED.to(report.seed())));
    return out;
  }

  public static Layout compare(AllProducers all) {
    Layout out = new Layout();
    UnkeyedReport first = all.producers().get(0);
    out.text(traffic(first) + ", " + Words.count(first.partitions(), "partition")).blank();
    List<List<?>> rows = new ArrayList<>();
    rows.add(List.of("producer", "median run", "runs", "batches", "busiest", "empty"));
    for (UnkeyedReport report : all.producers()) {
      rows.add(
          List.of(
              report.producer(),
              Words.number(report.medianRun()),
              Words.number(report.runs()),
              Words.number(report.batches()),
              Words.percent(report.busiestShare()),
              Words.number(report.emptyPartitions().size())));
    }
    out.table("lrrrrr", rows).blank();
    all.producers().forEach(report -> out.labelled("RULE", report.findings().get(0).message()));
    return out;
  }

  private static String traffic(UnkeyedReport report) {
    Double rate = report.rate();
    return Words.count(report.records(), "record")
        + " of "
        + Words.bytes(report.recordSize())
        + (rate == null
            ? " in one burst"
            : " at " + BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString() + " a second");
  }

  private static void bars(UnkeyedReport report, Layout out) {
    List<Load> busiestFirst =
        report.load().stream().sorted(Comparator.comparingLong(Load::records).reversed()).toList();
    boolean all = report.partitions() <= BARS_SHOWN;
    List<List<?>> rows = new ArrayList<>();
    rows.add(List.of("partition", "records", ""));
    for (Load load : all ? report.load() : busiestFirst.subList(0, BARS_SHOWN / 2)) {
      rows.add(
          List.of(
              String.valueOf(load.partition()),
              Words.number(load.records()),
              Cell.bar((double) load.records(), (double) busiestFirst.get(0).records(), 48)));
    }
    out.table("rrl", rows);
    if (!all) {
      out.indented(
          2,
          Prose.of(
              "The busiest %s are shown; %s lists all.", BARS_SHOWN / 2, Flag.FORMAT.to("csv")));
    }
  }
}

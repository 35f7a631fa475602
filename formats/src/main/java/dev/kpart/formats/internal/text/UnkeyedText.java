package dev.kpart.formats.internal.text;

import dev.kpart.internal.Words;
import dev.kpart.internal.unkeyed.AllProducers;
import dev.kpart.plan.UnkeyedReport;
import dev.kpart.plan.UnkeyedReport.Load;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Prints where unkeyed records go. */
public final class UnkeyedText {

  private static final int BARS_SHOWN = 32;
  private static final int RUNS_SHOWN = 6;

  private UnkeyedText() {}

  public static void print(UnkeyedReport report, Page page) {
    page.text(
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
    page.labelled("CAUSE", report.findings().get(0).message()).blank();
    bars(report, page);
    page.blank()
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
      page.labelled(
          "FIRST",
          report.timeline().stream()
                  .limit(RUNS_SHOWN)
                  .map(run -> Words.number(run.records()) + " to p" + run.partition())
                  .collect(Collectors.joining(", "))
              + (report.runs() > RUNS_SHOWN ? ", ..." : ""));
    }
    report.findings().stream().skip(1).forEach(page::finding);
    page.labelled(
        "NOTE",
        "This is one draw (--seed "
            + report.seed()
            + "); a real producer picks its own partitions.");
  }

  public static void compare(AllProducers all, Page page) {
    UnkeyedReport first = all.producers().get(0);
    page.text(traffic(first) + ", " + Words.count(first.partitions(), "partition")).blank();
    List<List<String>> rows = new ArrayList<>();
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
    page.table("lrrrrr", rows).blank();
    all.producers().forEach(report -> page.labelled("RULE", report.findings().get(0).message()));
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

  private static void bars(UnkeyedReport report, Page page) {
    List<Load> busiestFirst =
        report.load().stream().sorted(Comparator.comparingLong(Load::records).reversed()).toList();
    boolean all = report.partitions() <= BARS_SHOWN;
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("partition", "records", ""));
    for (Load load : all ? report.load() : busiestFirst.subList(0, BARS_SHOWN / 2)) {
      rows.add(
          List.of(
              String.valueOf(load.partition()),
              Words.number(load.records()),
              Page.bar((double) load.records(), (double) busiestFirst.get(0).records(), 48)));
    }
    page.table("rrl", rows);
    if (!all) {
      page.indented(2, "The busiest " + BARS_SHOWN / 2 + " are shown; --format csv lists all.");
    }
  }
}

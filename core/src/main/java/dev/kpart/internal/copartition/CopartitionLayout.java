package dev.kpart.internal.copartition;

import dev.kpart.Finding;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import java.util.ArrayList;
import java.util.List;

/** Lays out the comparison of two topics. */
public final class CopartitionLayout {
  private CopartitionLayout() {}

  public static Layout of(CopartitionReport report) {
    Layout out = new Layout();
    String verdict =
        switch (report.verdict()) {
          case PROBLEMS -> "not co-partitioned: ";
          case INCONCLUSIVE -> "too little to tell: ";
          case OK -> "co-partitioned: ";
        };
    out.headline(Label.of(report.verdict()), "", verdict + report.summary());
    List<Finding> findings = report.findings();
    boolean hasCause = report.verdict() == Verdict.PROBLEMS;
    if (hasCause) {
      out.message("CAUSE", findings.get(0));
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "",
            Words.shorten(report.topics().get(0), 25),
            Words.shorten(report.topics().get(1), 25)));
    for (CopartitionReport.Check check : report.checks()) {
      Boolean same = check.same();
      rows.add(
          List.of(
              check.name(),
              check.first(),
              check.second(),
              same == null ? "?" : same ? "ok" : "MISMATCH"));
    }
    out.table("llll", rows);
    SharedKeys.Example example = report.example();
    if (example != null) {
      out.labelled(
          "EXAMPLE",
          example.key()
              + ": "
              + Words.partitions(example.first(), 4)
              + " against "
              + Words.partitions(example.second(), 4));
    }
    if (hasCause) {
      out.fix("FIX", findings.get(0));
    }
    findings.stream().skip(hasCause ? 1 : 0).forEach(out::finding);
    return out;
  }
}

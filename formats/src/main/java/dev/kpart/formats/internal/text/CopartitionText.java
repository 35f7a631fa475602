package dev.kpart.formats.internal.text;

import dev.kpart.Finding;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Words;
import dev.kpart.internal.copartition.CopartitionReport;
import dev.kpart.internal.copartition.SharedKeys;
import java.util.ArrayList;
import java.util.List;

/** Prints the comparison of two topics. */
public final class CopartitionText {
  private CopartitionText() {}

  public static void print(CopartitionReport report, Page page) {
    String verdict =
        switch (report.verdict()) {
          case PROBLEMS -> "not co-partitioned: ";
          case INCONCLUSIVE -> "too little to tell: ";
          case OK -> "co-partitioned: ";
        };
    AuditText.verdict(report.verdict(), verdict + report.summary(), page);
    List<Finding> findings = report.findings();
    boolean hasCause = report.verdict() == Verdict.PROBLEMS;
    if (hasCause) {
      page.labelled("CAUSE", findings.get(0).message());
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
    page.table("llll", rows);
    SharedKeys.Example example = report.example();
    if (example != null) {
      page.labelled(
          "EXAMPLE",
          example.key()
              + ": "
              + partitions(example.first())
              + " against "
              + partitions(example.second()));
    }
    String fix = hasCause ? findings.get(0).fix() : null;
    if (fix != null) {
      page.labelled("FIX", fix);
    }
    findings.stream().skip(hasCause ? 1 : 0).forEach(page::finding);
  }

  private static String partitions(List<Integer> numbers) {
    return Words.list(numbers.stream().map(number -> "p" + number).toList(), 4);
  }
}

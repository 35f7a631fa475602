package dev.kpart.formats.internal.csv;

import dev.kpart.Finding;
import dev.kpart.internal.copartition.CopartitionReport;
import java.io.Writer;
import java.util.stream.Collectors;

/** The comparison of two topics as one CSV row. */
public final class CopartitionCsv {
  private CopartitionCsv() {}

  public static void write(CopartitionReport report, Writer out) {
    new Csv(
            out,
            "first",
            "second",
            "verdict",
            "sharedKeys",
            "mismatchedKeys",
            "lookalikeKeys",
            "findings")
        .row(
            report.topics().get(0),
            report.topics().get(1),
            report.verdict(),
            report.sharedKeys(),
            report.mismatchedKeys(),
            report.lookalikeKeys(),
            report.findings().stream().map(Finding::code).collect(Collectors.joining(" ")));
  }
}

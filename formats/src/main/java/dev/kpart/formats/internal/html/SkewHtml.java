package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Blocks.card;
import static dev.kpart.formats.internal.html.Blocks.figure;
import static dev.kpart.formats.internal.html.Blocks.table;
import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.finePercent;
import static dev.kpart.internal.Words.number;

import dev.kpart.formats.internal.html.Blocks.Tone;
import dev.kpart.internal.Words;
import dev.kpart.internal.skew.KeyComparison;
import dev.kpart.plan.SkewReport;
import dev.kpart.plan.SkewReport.Cause;
import dev.kpart.plan.SkewReport.WhatIf;
import java.util.List;

/** The skew report as HTML. */
public final class SkewHtml {
  private SkewHtml() {}

  public static Element of(SkewReport report) {
    return of(report, report.source());
  }

  public static Element of(KeyComparison comparison) {
    SkewReport first = comparison.candidates().get(0).skew();
    Element overview =
        el(
            "article",
            Blocks.verdict(
                Tone.PLAIN, "Keys", comparison.best() + " spreads most evenly", first.source()),
            card(
                "Candidate keys",
                "The line marks the ideal share. Kafka keeps order only within a key.",
                Blocks.wideTable(
                    "lwrrrl",
                    List.of("Column", "Busiest partition", "Share", "Keys", "Empty", "Cause"),
                    comparison.candidates().stream()
                        .map(
                            one ->
                                List.of(
                                    one.keyColumn(),
                                    Charts.bar(one.skew().busiestShare(), first.idealShare(), 1),
                                    finePercent(one.skew().busiestShare()),
                                    number(one.skew().keys()),
                                    number(one.skew().emptyPartitions().size()),
                                    Words.of(one.skew().cause()))))));
    return el(
        "div",
        overview,
        comparison.candidates().stream().map(one -> of(one.skew(), "keyed by " + one.keyColumn())));
  }

  private static Element of(SkewReport report, String subject) {
    boolean even = report.cause() == Cause.EVEN;
    return el(
        "article",
        Blocks.verdict(
            even ? Tone.GOOD : Tone.BAD, even ? "Even" : "Skewed", report.summary(), subject),
        Blocks.figures(
            figure("Cause", Words.of(report.cause()), null),
            figure("Keys", number(report.keys()), count(report.nullKeys(), "null key")),
            figure("Hottest key", finePercent(report.floorShare()), "the floor at any count"),
            figure(
                "Empty partitions",
                number(report.emptyPartitions().size()),
                "of " + number(report.partitions()))),
        Blocks.findings("Findings", report.findings()),
        card(
            "Load per partition",
            (report.observed() ? "As found." : "As " + report.scheme() + " would place the keys.")
                + " The line marks the ideal.",
            Charts.load(report.load(), report.valuesCounted() ? "Bytes" : "Key bytes")),
        report.hotKeys().isEmpty() ? null : Blocks.beside(hotKeys(report), whatIf(report)));
  }

  private static Element hotKeys(SkewReport report) {
    return card(
        "Top keys",
        "Counted exactly.",
        table(
            "wlrr",
            List.of("Key", "On", "Records", "Share"),
            report.hotKeys().stream()
                .map(
                    hot ->
                        List.of(
                            Blocks.key(hot.key()),
                            Charts.partitions(hot.partitions()),
                            number(hot.records()),
                            finePercent(hot.share())))));
  }

  private static Element whatIf(SkewReport report) {
    double most = report.whatIf().stream().mapToDouble(WhatIf::busiestShare).max().orElse(1);
    return card(
        "At other counts",
        "Under " + report.scheme() + ". The line marks the floor that the hottest key sets.",
        table(
            "rwrr",
            List.of("Count", "Busiest", "Share", "Empty"),
            report.whatIf().stream()
                .map(
                    other ->
                        List.of(
                            number(other.partitions()),
                            Charts.bar(other.busiestShare(), report.floorShare(), most),
                            finePercent(other.busiestShare()),
                            number(other.emptyPartitions())))));
  }
}

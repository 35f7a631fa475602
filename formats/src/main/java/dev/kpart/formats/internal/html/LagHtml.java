package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.internal.Words;
import dev.kpart.internal.lag.LagReport;
import java.util.List;
import java.util.Objects;

/** The cause of a group's lag as HTML. */
public final class LagHtml {
  private static final int MOST_ROWS = 100;

  private LagHtml() {}

  public static Element of(LagReport report) {
    long most = report.partitions().stream().mapToLong(LagReport.Partition::lag).max().orElse(0);
    return el(
        "article",
        Blocks.verdict(
            report.hasProblems()
                ? Blocks.Tone.BAD
                : report.cause() == LagReport.Cause.NONE ? Blocks.Tone.GOOD : Blocks.Tone.WARN,
            report.cause() == LagReport.Cause.NONE ? "OK" : Words.of(report.cause()),
            report.summary(),
            "group " + report.group()),
        Blocks.figures(
            Blocks.figure("Lag", Words.number(report.lag()), "offsets not yet committed"),
            Blocks.figure("Written", Words.rate(report.inRate()), "a second"),
            Blocks.figure("Committed", Words.rate(report.outRate()), "a second"),
            Blocks.figure(
                "Members",
                Words.number(report.members().size()),
                "watched for " + Words.duration(Math.round(1000 * report.observedSeconds())))),
        Blocks.findings("Findings", report.findings()),
        report.members().isEmpty()
            ? null
            : Blocks.card(
                "Members",
                caption(report.members()),
                Blocks.wideTable(
                    "wlrrrr",
                    List.of("Member", "Host", "Owns", "Lag", "In a second", "Out a second"),
                    report.members().stream()
                        .limit(MOST_ROWS)
                        .map(
                            m ->
                                List.of(
                                    m.member(),
                                    m.host(),
                                    m.partitions(),
                                    Words.number(m.lag()),
                                    Words.rate(m.inRate()),
                                    Words.rate(m.outRate()))))),
        Blocks.card(
            "Partitions",
            caption(report.partitions()),
            Blocks.wideTable(
                "lllrw",
                List.of("Partition", "State", "Member", "Lag", ""),
                report.partitions().stream()
                    .limit(MOST_ROWS)
                    .map(
                        p ->
                            List.of(
                                p.topic() + "-" + p.partition(),
                                Words.of(p.state()),
                                Objects.toString(p.member(), "none"),
                                Words.number(p.lag()),
                                Charts.span(0, (double) p.lag(), (double) most))))));
  }

  private static String caption(List<?> rows) {
    return rows.size() > MOST_ROWS
        ? "The " + MOST_ROWS + " of " + Words.number(rows.size()) + " with most lag."
        : "The most lag first.";
  }
}

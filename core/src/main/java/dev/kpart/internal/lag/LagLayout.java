package dev.kpart.internal.lag;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;

import dev.kpart.audit.Verdict;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import java.util.List;
import java.util.Objects;

/** Lays out the cause of a group's lag, and then the members and partitions with most of it. */
public final class LagLayout {
  private static final int ROWS_SHOWN = 12;

  private LagLayout() {}

  public static Layout of(LagReport report) {
    Verdict verdict =
        report.hasProblems()
            ? Verdict.PROBLEMS
            : report.cause() == LagReport.Cause.NONE ? Verdict.OK : Verdict.INCONCLUSIVE;
    String watched = Words.duration(Math.round(report.observedSeconds() * 1000));
    Layout out =
        new Layout()
            .headline(Label.of(verdict), "", report.summary())
            .figure("Lag", number(report.lag()), "of group " + report.group())
            .figure("Written", Words.rate(report.inRate()), "a second")
            .figure("Committed", Words.rate(report.outRate()), "a second")
            .figure("Members", number(report.members().size()), "watched for " + watched);
    out.inTerminal()
        .indented(
            Layout.MARGIN,
            "%s: %s, %s, lag %s. Over %s, %s records a second came in and %s were committed."
                .formatted(
                    report.group(),
                    count(report.members().size(), "member"),
                    count(report.partitions().size(), "partition"),
                    number(report.lag()),
                    watched,
                    Words.rate(report.inRate()),
                    Words.rate(report.outRate())));
    report.findings().forEach(finding -> out.blank().finding(finding));
    if (!report.members().isEmpty()) {
      members(report.members(), out.blank().section("Members", "The most lag first."));
    }
    if (!report.partitions().isEmpty()) {
      partitions(report.partitions(), out.blank().section("Partitions", "The most lag first."));
    }
    return out.blank();
  }

  private static void members(List<LagReport.Member> members, Layout out) {
    out.table(
        "wlrrrr",
        List.of("member", "host", "owns", "lag", "in/s", "out/s"),
        members,
        ROWS_SHOWN,
        m ->
            List.of(
                Cell.clipped(m.member(), 22),
                Cell.clipped(m.host(), 15),
                number(m.partitions()),
                number(m.lag()),
                Words.rate(m.inRate()),
                Words.rate(m.outRate())));
  }

  private static void partitions(List<LagReport.Partition> partitions, Layout out) {
    long most = partitions.stream().mapToLong(LagReport.Partition::lag).max().orElse(0);
    out.table(
        "llrrrlW",
        List.of("partition", "member", "lag", "in/s", "out/s", "", ""),
        partitions,
        ROWS_SHOWN,
        p ->
            List.of(
                Cell.clipped(p.topic() + "-" + p.partition(), 22),
                Cell.clipped(Objects.toString(p.member(), "-"), 14),
                number(p.lag()),
                Words.rate(p.inRate()),
                Words.rate(p.outRate()),
                switch (p.state()) {
                  case KEEPING_UP -> "";
                  case CANNOT_TELL -> "?";
                  default -> Words.of(p.state());
                },
                Cell.bar((double) p.lag(), (double) most, 0)));
  }
}

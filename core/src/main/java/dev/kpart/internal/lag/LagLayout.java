package dev.kpart.internal.lag;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lays out the cause of a group's lag, and then the members and partitions with most of it. */
public final class LagLayout {
  private static final int ROWS_SHOWN = 12;

  private LagLayout() {}

  public static Layout of(LagReport report) {
    Double seconds = report.observedSeconds();
    String watched = seconds == null ? null : Words.duration(Math.round(seconds * 1000));
    Layout out =
        new Layout()
            .headline(label(report), "", report.summary())
            .figure("Lag", number(report.lag()), "of group " + report.group())
            .figure("Behind", behind(report.secondsBehind()), "the oldest unread record")
            .figure("Written", rate(report.inRate()), "a second")
            .figure("Committed", rate(report.outRate()), "a second")
            .figure(
                "Members",
                number(report.members().size()),
                watched == null ? null : "watched for " + watched);
    out.inTerminal()
        .indented(
            Layout.MARGIN,
            "%s: %s, %s, lag %s%s.%s"
                .formatted(
                    report.group(),
                    count(report.members().size(), "member"),
                    count(report.partitions().size(), "partition"),
                    number(report.lag()),
                    Objects.requireNonNullElse(report.secondsBehind(), 0L) == 0
                        ? ""
                        : ", " + behind(report.secondsBehind()) + " behind",
                    watched == null
                        ? ""
                        : " Over %s, %s records a second came in and %s were committed."
                            .formatted(watched, rate(report.inRate()), rate(report.outRate()))));
    report.findings().forEach(finding -> out.blank().finding(finding));
    if (!report.members().isEmpty()) {
      members(report.members(), out.blank().section("Members", "The most lag first."));
    }
    if (!report.partitions().isEmpty()) {
      partitions(report.partitions(), out.blank().section("Partitions", "The most lag first."));
    }
    return out.blank();
  }

  /** A cause whose finding is only a warning, such as a group without members, is one here too. */
  static Label label(LagReport report) {
    return report.hasProblems() && report.worst() != Finding.Severity.ERROR
        ? Label.of(Finding.Severity.WARNING)
        : Label.of(report.verdict());
  }

  static String behind(@Nullable Long seconds) {
    return seconds == null ? "-" : seconds == 0 ? "0 s" : Words.duration(1000 * seconds);
  }

  private static String rate(@Nullable Double perSecond) {
    return perSecond == null ? "-" : Words.rate(perSecond);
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
                rate(m.inRate()),
                rate(m.outRate())));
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
                rate(p.inRate()),
                rate(p.outRate()),
                switch (p.state()) {
                  case KEEPING_UP -> "";
                  case CANNOT_TELL -> "?";
                  default -> Words.of(p.state());
                },
                Cell.bar((double) p.lag(), (double) most, 0)));
  }
}

package dev.kpart.formats.internal.text;

import dev.kpart.internal.Words;
import dev.kpart.internal.lag.LagReport;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Prints the cause of a group's lag, and then the members and partitions with most of it. */
public final class LagText {
  private static final int ROWS_SHOWN = 12;

  private LagText() {}

  public static void print(LagReport report, Page page) {
    if (report.hasProblems()) {
      page.labelled("FAIL", Page.Tone.BAD, report.summary());
    } else if (report.cause() == LagReport.Cause.NONE) {
      page.labelled("OK", Page.Tone.GOOD, report.summary());
    } else {
      page.labelled("INCONCLUSIVE", Page.Tone.WARN, report.summary());
    }
    page.indented(
        6,
        "%s: %s, %s, lag %s. Over %s, %s records a second came in and %s were committed."
            .formatted(
                report.group(),
                Words.count(report.members().size(), "member"),
                Words.count(report.partitions().size(), "partition"),
                Words.number(report.lag()),
                Words.duration(Math.round(report.observedSeconds() * 1000)),
                Words.rate(report.inRate()),
                Words.rate(report.outRate())));
    report.findings().forEach(finding -> page.blank().finding(finding));
    table(
        page,
        "llrrrr",
        List.of("member", "host", "owns", "lag", "in/s", "out/s"),
        report.members(),
        m ->
            List.of(
                Words.shorten(m.member(), 22),
                Words.shorten(m.host(), 15),
                Words.number(m.partitions()),
                Words.number(m.lag()),
                Words.rate(m.inRate()),
                Words.rate(m.outRate())));
    table(
        page,
        "llrrrl",
        List.of("partition", "member", "lag", "in/s", "out/s", ""),
        report.partitions(),
        p ->
            List.of(
                Words.shorten(p.topic() + "-" + p.partition(), 22),
                Words.shorten(Objects.toString(p.member(), "-"), 14),
                Words.number(p.lag()),
                Words.rate(p.inRate()),
                Words.rate(p.outRate()),
                state(p.state())));
    page.blank();
  }

  private static String state(LagReport.State state) {
    return switch (state) {
      case KEEPING_UP -> "";
      case CANNOT_TELL -> "?";
      default -> Words.of(state);
    };
  }

  private static <T> void table(
      Page page,
      String alignment,
      List<String> header,
      List<T> items,
      Function<T, List<String>> row) {
    if (items.isEmpty()) {
      return;
    }
    page.blank()
        .table(
            alignment,
            Stream.concat(Stream.of(header), items.stream().limit(ROWS_SHOWN).map(row)).toList());
    if (items.size() > ROWS_SHOWN) {
      page.indented(
          2, "and " + Words.number(items.size() - ROWS_SHOWN) + " more, which --format json lists");
    }
  }
}

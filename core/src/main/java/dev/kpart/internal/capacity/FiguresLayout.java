package dev.kpart.internal.capacity;

import dev.kpart.internal.Words;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
import dev.kpart.internal.skew.SkewCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Lays out the figures of one of Kafka's tools. */
public final class FiguresLayout {
  private static final int MOST_ROWS = 64;
  private static final int BAR = 30;

  private FiguresLayout() {}

  public static Layout of(FiguresReport report) {
    double total = (double) report.load().stream().mapToLong(FiguresReport.Filled::amount).sum();
    Label label =
        total == 0
            ? new Label("NONE", Tone.WARN)
            : SkewCode.PARTITIONS_MISSING.isAmong(report.findings())
                ? new Label("PART", Tone.WARN)
                : report.cause() == FiguresReport.Cause.EVEN
                    ? new Label("EVEN", Tone.GOOD)
                    : new Label("SKEW", Tone.BAD);
    Layout out = new Layout().headline(label, report.topic(), report.summary());
    report.findings().forEach(out::finding);
    if (total == 0) {
      return out;
    }
    boolean isSize = report.measure() == FiguresReport.Measure.BYTES;
    List<FiguresReport.Filled> rows = new ArrayList<>(report.load());
    if (rows.size() > MOST_ROWS) {
      rows.sort(Comparator.comparingLong(one -> -one.amount()));
    }
    out.blank()
        .section("Load per partition", null)
        .table(
            "lrrw",
            List.of("", isSize ? "bytes" : "offsets", "share", "| is the ideal"),
            rows,
            MOST_ROWS,
            one ->
                List.of(
                    Cell.partition(one.partition()),
                    isSize ? Words.bytes(one.amount()) : Words.number(one.amount()),
                    Words.finePercent(one.amount() / total),
                    new Cell.Bar(
                        one.amount() / total, report.busiestShare(), report.idealShare(), BAR)));
    if (!report.brokers().isEmpty()) {
      out.blank()
          .section("Stored on each broker", "Leaders and followers alike.")
          .table(
              "rrrr",
              List.of("broker", "replicas", "bytes", "share"),
              report.brokers(),
              MOST_ROWS,
              one ->
                  List.of(
                      "" + one.broker(),
                      Words.number(one.partitions()),
                      Words.bytes(one.bytes()),
                      Words.finePercent(one.share())));
    }
    return out;
  }
}

package dev.kpart.internal.skew;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.finePercent;
import static dev.kpart.internal.Words.number;
import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.LoadLayout;
import dev.kpart.internal.report.Tone;
import dev.kpart.internal.skew.KeyComparison.Candidate;
import dev.kpart.plan.SkewReport;
import dev.kpart.plan.SkewReport.Cause;
import dev.kpart.plan.SkewReport.HotKey;
import dev.kpart.plan.SkewReport.WhatIf;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays out skew: the verdict, the cause and fix, and then the figures behind them. */
public final class SkewLayout {
  private static final int KEY_AND_PLACES_WIDTH = 52;
  private static final int PLACES_SHOWN = 4;
  private static final int MOST_BROKERS = 24;
  private static final int COLUMNS_SIDE_BY_SIDE = 3;

  private SkewLayout() {}

  public static Layout of(SkewReport report) {
    return add(report, report.source(), new Layout());
  }

  private static Layout add(SkewReport report, String subject, Layout out) {
    boolean even = report.cause() == Cause.EVEN;
    out.headline(
            report.records() == 0
                ? new Label("NONE", Tone.WARN)
                : even
                    ? new Label(
                        "EVEN",
                        SkewCode.UNEVEN_LEADERS.isAmong(report.findings()) ? Tone.WARN : Tone.GOOD)
                    : new Label("SKEW", Tone.BAD),
            subject,
            report.summary())
        .figure("Cause", Words.of(report.cause()), null)
        .figure("Keys", number(report.keys()), count(report.nullKeys(), "null key"))
        .figure("Hottest key", finePercent(report.floorShare()), "the floor at any count")
        .figure(
            "Empty partitions",
            number(report.emptyPartitions().size()),
            "of " + number(report.partitions()));
    out.inTerminal().indented(Layout.MARGIN, extent(report));
    peak(report, out);
    Finding cause = report.findings().get(0);
    out.message("CAUSE", cause).fix("FIX", cause);
    report.findings().stream().skip(1).forEach(out::finding);
    if (report.records() > 0) {
      LoadLayout.add(
          report.load(),
          report.valuesCounted() ? "bytes" : "key bytes",
          out.blank()
              .section(
                  "Load per partition",
                  report.observed()
                      ? "As found."
                      : "As " + report.scheme() + " would place the keys."));
      if (!report.emptyPartitions().isEmpty()) {
        out.inTerminal().labelled("EMPTY", Words.partitions(report.emptyPartitions(), 24));
      }
    }
    brokers(report, out);
    if (!report.hotKeys().isEmpty()) {
      hotKeys(report, out.blank().halfSection("Top keys", "Counted exactly."));
      whatIf(
          report,
          out.blank()
              .halfSection(
                  "At other counts",
                  "Under " + report.scheme() + ". The hottest key sets the floor."));
    }
    return out;
  }

  private static void peak(SkewReport report, Layout out) {
    Double records = report.peakRecordsPerSecond();
    if (records != null) {
      String bytes = Words.bytes(Math.round(requireNonNull(report.peakBytesPerSecond())));
      String at = Words.time(requireNonNull(report.peakAt()));
      out.figure("Busiest minute", Words.rate(records) + " records/s", bytes + "/s; " + at)
          .inTerminal()
          .labelled(
              "PEAK",
              "%s records and %s a second in the busiest minute, from %s"
                  .formatted(Words.rate(records), bytes, at));
    }
  }

  private static void brokers(SkewReport report, Layout out) {
    if (!report.brokers().isEmpty() && report.records() > 0) {
      out.blank()
          .section("Load per broker", "By today's leaders. Followers are not counted.")
          .table(
              "rrrrrw",
              List.of("broker", "leads", "records", "share", "bytes", ""),
              report.brokers(),
              MOST_BROKERS,
              broker ->
                  List.of(
                      "" + broker.broker(),
                      number(broker.partitions()),
                      number(broker.records()),
                      finePercent(broker.share()),
                      Words.bytes(broker.bytes()),
                      Cell.bar(broker.share(), 1, 22)));
    }
  }

  public static Layout of(KeyComparison comparison) {
    Layout out = new Layout();
    List<Candidate> all = comparison.candidates();
    SkewReport first = all.get(0).skew();
    out.headline(
        new Label("BEST", Tone.PLAIN),
        "",
        "%s spreads %s most evenly over %s under %s; the ideal is %s"
            .formatted(
                comparison.best(),
                count(first.records(), "record"),
                count(first.partitions(), "partition"),
                first.scheme(),
                finePercent(first.idealShare())));
    Layout tables = out.section("Candidate keys", null);
    for (int i = 0; i < all.size(); i += COLUMNS_SIDE_BY_SIDE) {
      sideBySide(all.subList(i, Math.min(all.size(), i + COLUMNS_SIDE_BY_SIDE)), tables.blank());
    }
    out.blank();
    for (Candidate candidate : all) {
      out.labelled(
          "KEY", candidate.keyColumn() + ": " + candidate.skew().findings().get(0).message());
    }
    comparison.notes().forEach(out::finding);
    out.labelled("NOTE", "Kafka keeps order only within a key, so evenness is half the choice.");
    all.forEach(one -> add(one.skew(), "keyed by " + one.keyColumn(), out.onPage()));
    return out;
  }

  private static String extent(SkewReport report) {
    return "%s on %s, %s%s%s"
        .formatted(
            count(report.keys(), "key"),
            count(report.partitions(), "partition"),
            report.observed() ? "as found" : "placed by " + report.scheme(),
            report.nullKeys() == 0 ? "" : "; " + count(report.nullKeys(), "null key"),
            report.emptyKeys() == 0 ? "" : "; " + count(report.emptyKeys(), "empty key"));
  }

  private static void hotKeys(SkewReport report, Layout out) {
    List<List<?>> rows = new ArrayList<>();
    int widest = report.hotKeys().stream().mapToInt(hot -> places(hot).length()).max().orElse(0);
    for (HotKey hot : report.hotKeys()) {
      rows.add(
          List.of(
              number(hot.records()),
              finePercent(hot.share()),
              places(hot),
              Cell.clipped(hot.key(), KEY_AND_PLACES_WIDTH - widest)));
    }
    out.table("rrrw", List.of("records", "share", "on", "top keys"), rows);
  }

  private static String places(HotKey hot) {
    List<Integer> all = hot.partitions();
    return all.stream().limit(PLACES_SHOWN).map(p -> "p" + p).collect(Collectors.joining(","))
        + (all.size() > PLACES_SHOWN ? " +" + (all.size() - PLACES_SHOWN) : "");
  }

  private static void whatIf(SkewReport report, Layout out) {
    double most = report.whatIf().stream().mapToDouble(WhatIf::busiestShare).max().orElse(1);
    List<List<?>> rows = new ArrayList<>();
    for (WhatIf other : report.whatIf()) {
      rows.add(
          List.of(
              number(other.partitions()),
              number(other.emptyPartitions()),
              finePercent(other.busiestShare()),
              Cell.bar(other.busiestShare(), most, 40)));
    }
    rows.add(
        List.of(
            "floor",
            "",
            finePercent(report.floorShare()),
            Cell.bar(report.floorShare(), most, 40)));
    out.table("rrrw", List.of("at count", "empty", "busiest", ""), rows);
    if (EnumSet.of(Cause.NULL_KEYS, Cause.PINNED, Cause.GROWN).contains(report.cause())) {
      out.indented(
          2,
          "That is with the cause gone: every key placed by its hash, and records without one"
              + " spread evenly.");
    }
  }

  private static void sideBySide(List<Candidate> candidates, Layout out) {
    List<SkewReport> skews = candidates.stream().map(Candidate::skew).toList();
    List<List<String>> rows = new ArrayList<>();

    rows.add(row("distinct keys", skews, skew -> number(skew.keys())));
    rows.add(row("busiest partition", skews, skew -> finePercent(skew.busiestShare())));
    rows.add(row("hottest key", skews, skew -> finePercent(skew.floorShare())));
    rows.add(row("empty partitions", skews, skew -> number(skew.emptyPartitions().size())));
    rows.add(row("cause", skews, skew -> Words.of(skew.cause())));
    for (int i = 0; i < skews.get(0).whatIf().size(); i++) {
      int index = i;
      rows.add(
          row(
              "busiest at " + skews.get(0).whatIf().get(i).partitions(),
              skews,
              skew -> finePercent(skew.whatIf().get(index).busiestShare())));
    }
    out.table(
        "l" + "r".repeat(candidates.size()),
        row("key column", candidates, c -> Words.shorten(Words.escape(c.keyColumn()), 17)),
        rows);
  }

  private static <T> List<String> row(String label, List<T> items, Function<T, String> cell) {
    return Stream.concat(Stream.of(label), items.stream().map(cell)).toList();
  }
}

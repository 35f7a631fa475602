package dev.kpart.formats.internal.text;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.finePercent;
import static dev.kpart.internal.Words.number;

import dev.kpart.Finding;
import dev.kpart.formats.internal.text.Page.Tone;
import dev.kpart.internal.Words;
import dev.kpart.internal.skew.KeyComparison;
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

/** Prints skew: the verdict, the cause and fix, and then the figures behind them. */
public final class SkewText {
  private static final int KEY_AND_PLACES_WIDTH = 52;
  private static final int PLACES_SHOWN = 4;
  private static final int COLUMNS_SIDE_BY_SIDE = 3;

  private SkewText() {}

  public static void print(SkewReport report, Page page) {
    boolean even = report.cause() == Cause.EVEN;
    page.labelled(
        report.records() == 0 ? "NONE" : even ? "EVEN" : "SKEW",
        even ? Tone.GOOD : Tone.BAD,
        report.source() + ": " + report.summary());
    page.indented(6, extent(report));
    Finding cause = report.findings().get(0);
    page.labelled("CAUSE", cause.message());
    if (cause.fix() != null) {
      page.labelled("FIX", cause.fix());
    }
    report.findings().stream().skip(1).forEach(page::finding);
    if (report.records() > 0) {
      LoadTable.print(report.load(), report.valuesCounted(), page.blank());
      if (!report.emptyPartitions().isEmpty()) {
        page.labelled(
            "EMPTY", Words.list(report.emptyPartitions().stream().map(p -> "p" + p).toList(), 24));
      }
    }
    if (!report.hotKeys().isEmpty()) {
      hotKeys(report, page.blank());
      whatIf(report, page.blank());
    }
  }

  public static void print(KeyComparison comparison, Page page) {
    List<Candidate> all = comparison.candidates();
    SkewReport first = all.get(0).skew();
    page.labelled(
        "BEST",
        "%s spreads %s most evenly over %s under %s; the ideal is %s"
            .formatted(
                comparison.best(),
                count(first.records(), "record"),
                count(first.partitions(), "partition"),
                first.scheme(),
                finePercent(first.idealShare())));
    for (int i = 0; i < all.size(); i += COLUMNS_SIDE_BY_SIDE) {
      sideBySide(all.subList(i, Math.min(all.size(), i + COLUMNS_SIDE_BY_SIDE)), page.blank());
    }
    page.blank();
    for (Candidate candidate : all) {
      page.labelled(
          "KEY", candidate.keyColumn() + ": " + candidate.skew().findings().get(0).message());
    }
    comparison.notes().forEach(page::finding);
    page.labelled("NOTE", "Kafka keeps order only within a key, so evenness is half the choice.");
  }

  private static String extent(SkewReport report) {
    return "%s on %s, %s; %s, %s"
        .formatted(
            count(report.keys(), "key"),
            count(report.partitions(), "partition"),
            report.observed() ? "as found" : "placed by " + report.scheme(),
            count(report.nullKeys(), "null key"),
            count(report.emptyKeys(), "empty key"));
  }

  private static void hotKeys(SkewReport report, Page page) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("records", "share", "on", "top keys")));
    int widest = report.hotKeys().stream().mapToInt(hot -> places(hot).length()).max().orElse(0);
    for (HotKey hot : report.hotKeys()) {
      rows.add(
          List.of(
              number(hot.records()),
              finePercent(hot.share()),
              places(hot),
              hot.key().toString(KEY_AND_PLACES_WIDTH - widest)));
    }
    page.table("rrrl", rows);
  }

  private static String places(HotKey hot) {
    List<Integer> all = hot.partitions();
    return all.stream().limit(PLACES_SHOWN).map(p -> "p" + p).collect(Collectors.joining(","))
        + (all.size() > PLACES_SHOWN ? " +" + (all.size() - PLACES_SHOWN) : "");
  }

  private static void whatIf(SkewReport report, Page page) {
    double most = report.whatIf().stream().mapToDouble(WhatIf::busiestShare).max().orElse(1);
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("at count", "empty", "busiest", ""));
    for (WhatIf other : report.whatIf()) {
      rows.add(
          List.of(
              number(other.partitions()),
              number(other.emptyPartitions()),
              finePercent(other.busiestShare()),
              Page.bar(other.busiestShare(), most, 40)));
    }
    rows.add(
        List.of(
            "floor",
            "",
            finePercent(report.floorShare()),
            Page.bar(report.floorShare(), most, 40)));
    page.table("rrrl", rows);
    if (EnumSet.of(Cause.NULL_KEYS, Cause.PINNED, Cause.GROWN).contains(report.cause())) {
      page.indented(
          2,
          "That is with the cause gone: every key placed by its hash, and records without one"
              + " spread evenly.");
    }
  }

  private static void sideBySide(List<Candidate> candidates, Page page) {
    List<SkewReport> skews = candidates.stream().map(Candidate::skew).toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(row("key column", candidates, c -> Words.shorten(Words.escape(c.keyColumn()), 17)));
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
    page.table("l" + "r".repeat(candidates.size()), rows);
  }

  private static <T> List<String> row(String label, List<T> items, Function<T, String> cell) {
    return Stream.concat(Stream.of(label), items.stream().map(cell)).toList();
  }
}

package dev.kpart.internal.grow;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.finePercent;
import static dev.kpart.internal.Words.number;
import static dev.kpart.internal.Words.percent;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.capacity.CapacityCode;
import dev.kpart.internal.grow.GrowthFindings.Advised;
import dev.kpart.internal.report.Block;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.LoadLayout;
import dev.kpart.internal.report.Tone;
import dev.kpart.internal.skew.SkewCode;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.GrowthReport.Move;
import dev.kpart.plan.GrowthReport.Pair;
import dev.kpart.plan.GrowthReport.Spread;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Lays out growth: the verdict, its cause and the steps, and below them the other risks and the
 * figures.
 */
public final class GrowthLayout {
  private static final int MOST_SOURCES = 24;
  private static final int MOST_TARGETS = 4;
  private static final int EXAMPLES = 3;

  /** Whether more partitions are needed, and would help, comes before how to get them. */
  private static final List<FindingCode> WHETHER_TO_GROW =
      List.of(
          GrowCode.GROWTH_POINTLESS,
          CapacityCode.RECOMMENDED_COUNT,
          CapacityCode.NO_COUNT_ENOUGH,
          CapacityCode.RATE_LOWER_BOUND,
          SkewCode.PEAK_UNSURE);

  /** The cause and the steps say what these do. JSON lists them all the same. */
  private static final List<FindingCode> SAID_ABOVE =
      List.of(
          GrowCode.ORDER,
          GrowCode.STATEFUL_PROCESSORS,
          GrowCode.PRODUCERS_KEEP_OLD_COUNT,
          GrowCode.SAME_COUNT);

  /** These bear only on a growth by other means than --execute, or tell that all is well. */
  private static final List<FindingCode> LEFT_OUT_OF_A_PLAN =
      List.of(
          GrowCode.GROUP_MAY_SKIP,
          GrowCode.NO_LAG,
          GrowCode.OTHER_TOPICS,
          GrowCode.PRODUCERS_SKIPPED);

  /** The keys that move between every pair of counts. */
  public record Matrix(GrowthReport report) implements Block.Chart {}

  private GrowthLayout() {}

  /** Lays out what became of --execute, without the forecast's tables. */
  public static Layout ofOutcome(Advised growth) {
    Layout out = new Layout();
    answer(growth, List.of(GrowCode.OTHER_TOPICS), out);
    forecast(growth.report(), out.onPage());
    return out;
  }

  private static void answer(Advised growth, List<FindingCode> leftOut, Layout out) {
    GrowthReport report = growth.report();
    GrowthAdvice.Answer answer = growth.answer();

    String change =
        report.from() == report.to()
            ? report.source()
            : (report.source().isEmpty() ? "" : report.source() + " ")
                + "from %d to %d: %s".formatted(report.from(), report.to(), report.summary());
    out.headline(label(report), "", (change + "\n" + sentence(report)).strip());
    out.labelled("CAUSE", answer.cause());
    String first = report.verdict() == GrowthReport.Verdict.GROWN ? "NEXT" : "FIX";
    Layout steps = out.section(report.executed() ? "What to do now" : "The safe way", null);
    for (int i = 0; i < answer.steps().size(); i++) {
      steps.labelled(i == 0 ? first : "THEN", answer.steps().get(i));
    }
    List<Finding> rest = new ArrayList<>(report.findings());
    rest.removeIf(finding -> finding.equals(answer.reason()));
    Stream.of(WHETHER_TO_GROW, SAID_ABOVE, leftOut)
        .flatMap(List::stream)
        .forEach(code -> rest.removeIf(code::is));
    if (!rest.isEmpty()) {
      out.blank();
      rest.forEach(out::finding);
    }
  }

  public static Layout of(Advised growth) {
    Layout out = new Layout();
    whetherToGrow(growth.report(), out);
    answer(growth, LEFT_OUT_OF_A_PLAN, out);
    forecast(growth.report(), out.blank());
    return out;
  }

  private static void whetherToGrow(GrowthReport report, Layout out) {
    List<Finding> first =
        WHETHER_TO_GROW.stream()
            .flatMap(code -> report.findings().stream().filter(code::is))
            .toList();
    for (Finding finding : first) {
      if (CapacityCode.RECOMMENDED_COUNT.is(finding)) {
        out.message("COUNT", finding);
      } else {
        out.finding(finding);
      }
    }
    if (!first.isEmpty()) {
      out.blank();
    }
  }

  private static void forecast(GrowthReport report, Layout out) {
    if (report.keys() == 0 && report.records() > 0) {
      out.labelled("MOVES", "None of the " + count(report.records(), "record") + " has a key.");
    } else if (report.keys() == 0) {
      out.labelled(
          "MOVES",
          "The share is the exact figure for " + report.scheme() + ", with no keys to count.");
    } else {
      figures(report, out);
      loads(report, out);
      extent(report, out.halfSection("Keys that move", null));
      routes(report.moves(), out.halfSection("From where to where", null));
      out.inTerminal()
          .blank()
          .labelled(
              "AFTER", "%s (now %s)".formatted(spread(report.after()), spread(report.before())));
      LoadLayout.add(
          report.after().load(), report.valuesCounted() ? "bytes" : "key bytes", out.inTerminal());
    }
    if (!report.matrix().isEmpty()) {
      matrix(report, out.add(new Matrix(report)).inTerminal());
    }
  }

  public static Layout figures(GrowthReport report, Layout out) {
    Spread before = report.before();
    Spread after = report.after();
    return out.figure(
            "Records that move", number(report.movedRecords()), "of " + number(report.records()))
        .figure("Expected to move", percent(report.expectedShare()), "of all possible keys")
        .figure(
            "Busiest partition after",
            finePercent(after.busiestShare()),
            "now " + finePercent(before.busiestShare()))
        .figure(
            "Empty partitions after",
            number(after.emptyPartitions()),
            "now " + number(before.emptyPartitions()));
  }

  /** Adds the load at both counts as columns, which suit any number of partitions. */
  public static Layout loads(GrowthReport report, Layout out) {
    load("Now", report.before(), out);
    load("After", report.after(), out);
    return out;
  }

  private static void load(String when, Spread spread, Layout out) {
    out.halfSection(
            when + ": " + count(spread.load().size(), "partition"),
            "Computed load. The line marks the ideal.")
        .add(LoadLayout.columns(spread.load()));
  }

  private static void extent(GrowthReport report, Layout out) {
    out.labelled(
        "MOVES",
        "%s of %s; %s moves %s of all possible keys"
            .formatted(
                number(report.movedRecords()),
                count(report.records(), "record"),
                report.scheme(),
                percent(report.expectedShare())));
    if (report.movedToExisting() > 0 && report.to() > report.from()) {
      out.indented(
          6, count(report.movedToExisting(), "key", "moves", "move") + " between old partitions");
    }
    report.examples().stream()
        .limit(EXAMPLES)
        .forEach(
            moved ->
                out.indented(6, Prose.of("%s: p%s to p%s", moved.key(), moved.from(), moved.to())));
  }

  private static String spread(Spread spread) {
    return "busiest %s, %s empty"
        .formatted(finePercent(spread.busiestShare()), number(spread.emptyPartitions()));
  }

  private static void routes(List<Move> moves, Layout out) {
    if (moves.isEmpty()) {
      return;
    }
    Map<Integer, List<Move>> bySource =
        moves.stream().collect(groupingBy(Move::from, TreeMap::new, toList()));
    List<List<String>> rows = new ArrayList<>();
    for (List<Move> leaving : bySource.values().stream().limit(MOST_SOURCES).toList()) {
      rows.add(
          List.of(
              "p" + leaving.get(0).from(),
              number(leaving.stream().mapToLong(Move::keys).sum()),
              Words.list(
                  leaving.stream().map(m -> "p" + m.to() + " (" + number(m.keys()) + ")").toList(),
                  leaving.get(0).keys() < 1000 ? MOST_TARGETS : MOST_TARGETS - 1)));
    }
    out.blank().table("lrw", List.of("from", "keys", "to (keys)"), rows);
    if (bySource.size() > MOST_SOURCES) {
      out.indented(
          2,
          Prose.of(
              "and %s more; %s has all", bySource.size() - MOST_SOURCES, Flag.FORMAT.to("csv")));
    }
  }

  private static void matrix(GrowthReport report, Layout out) {

    List<Integer> lows = report.matrix().stream().map(Pair::from).distinct().toList();
    List<Integer> highs = report.matrix().stream().map(Pair::to).distinct().toList();
    Map<List<Integer>, String> cells = new HashMap<>();
    for (Pair pair : report.matrix()) {
      cells.put(
          List.of(pair.from(), pair.to()),
          report.keys() == 0 ? percent(pair.expectedShare()) : number(pair.movedKeys()));
    }
    int perTable = (Layout.WIDTH - 12) / (2 + Math.max(6, number(report.keys()).length()));
    out.blank().labelled("MATRIX", report.keys() == 0 ? "share of keys moved" : "keys moved");
    for (int i = 0; i < highs.size(); i += perTable) {
      List<Integer> columns = highs.subList(i, Math.min(highs.size(), i + perTable));
      List<List<String>> rows = new ArrayList<>();
      rows.add(new ArrayList<>(List.of("from \\ to")));
      columns.forEach(high -> rows.get(0).add(high.toString()));
      for (int low : lows.subList(0, i + columns.size())) {
        List<String> row = new ArrayList<>(List.of(Integer.toString(low)));
        columns.forEach(high -> row.add(cells.getOrDefault(List.of(low, high), "")));
        rows.add(row);
      }
      (i == 0 ? out : out.blank()).table("r".repeat(columns.size() + 1), rows);
    }
  }

  private static Label label(GrowthReport report) {
    String change = report.to() < report.from() ? "SHRINK" : "GROW";
    return switch (report.verdict()) {
      case GROWN -> new Label("DONE", Tone.GOOD);
      case AT_RISK -> new Label("FAIL", Tone.BAD);
      case IN_PLACE, UNCHANGED -> new Label(change, Tone.GOOD);
      case CANNOT_TELL -> new Label(change, Tone.WARN);
      case NOT_IN_PLACE -> new Label(change, Tone.BAD);
    };
  }

  private static String sentence(GrowthReport report) {
    String count = Words.count(report.to(), "partition");
    return switch (report.verdict()) {
      case IN_PLACE ->
          report.keys() == 0 && report.records() > 0
              ? "It can grow in place."
              : "It can grow in place, with its producers paused for a moment.";
      case NOT_IN_PLACE -> "Do not change its count in place.";
      case CANNOT_TELL -> "Whether it can grow in place cannot be told.";
      case UNCHANGED -> "It has " + count + " already, and nothing was changed.";
      case GROWN ->
          "It has "
              + count
              + " now, and order was kept"
              + (GrowCode.RECORDS_IN_HAND.isAmong(report.findings())
                  ? " as far as commits show."
                  : ".");
      case AT_RISK -> "It has " + count + " now, but order is at risk. Do not start the producers.";
    };
  }
}

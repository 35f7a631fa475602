package dev.kpart.formats.internal.text;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.finePercent;
import static dev.kpart.internal.Words.number;
import static dev.kpart.internal.Words.percent;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.kpart.Finding;
import dev.kpart.formats.internal.text.Page.Tone;
import dev.kpart.internal.Words;
import dev.kpart.internal.grow.GrowCode;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.GrowthReport.Move;
import dev.kpart.plan.GrowthReport.Pair;
import dev.kpart.plan.GrowthReport.Spread;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Prints growth: the verdict, its cause and the steps, and below them the other risks and the
 * figures.
 */
public final class GrowthText {
  private static final int MOST_SOURCES = 24;
  private static final int MOST_TARGETS = 4;
  private static final int EXAMPLES = 3;

  /** The cause and the steps say what these do. JSON and HTML list them all the same. */
  private static final Set<String> SAID_ABOVE =
      Stream.of(
              GrowCode.ORDER,
              GrowCode.STATEFUL_PROCESSORS,
              GrowCode.PRODUCERS_KEEP_OLD_COUNT,
              GrowCode.SAME_COUNT)
          .map(FindingCode::code)
          .collect(Collectors.toSet());

  /** These bear only on a growth by other means than --execute, or tell that all is well. */
  private static final Set<String> LEFT_OUT_OF_A_PLAN =
      Stream.of(
              GrowCode.GROUP_MAY_SKIP,
              GrowCode.NO_LAG,
              GrowCode.OTHER_TOPICS,
              GrowCode.PRODUCERS_SKIPPED)
          .map(FindingCode::code)
          .collect(Collectors.toSet());

  private GrowthText() {}

  /** Prints what became of --execute, without the forecast's tables. */
  public static void printOutcome(GrowthReport report, Page page) {
    answer(report, page);
    findings(report, finding -> true, page);
  }

  private static void answer(GrowthReport report, Page page) {
    String label = GrowthVerdicts.label(report).toUpperCase(Locale.ROOT);
    String change =
        report.from() == report.to()
            ? report.source()
            : (report.source().isEmpty() ? "" : report.source() + " ")
                + "from %d to %d: %s".formatted(report.from(), report.to(), report.summary());
    page.labelled(label, tone(report), (change + "\n" + GrowthVerdicts.sentence(report)).strip());
    page.labelled("CAUSE", report.cause());
    String first = report.verdict() == GrowthReport.Verdict.GROWN ? "NEXT" : "FIX";
    for (int i = 0; i < report.steps().size(); i++) {
      page.labelled(i == 0 ? first : "THEN", report.steps().get(i));
    }
  }

  private static void findings(GrowthReport report, Predicate<Finding> wanted, Page page) {
    List<Finding> rest =
        report.findings().stream()
            .filter(wanted)
            .filter(
                finding ->
                    !SAID_ABOVE.contains(finding.code())
                        && !finding.message().equals(report.cause()))
            .toList();
    if (!rest.isEmpty()) {
      page.blank();
      rest.forEach(page::finding);
    }
  }

  public static void print(GrowthReport report, Page page) {
    answer(report, page);
    findings(report, finding -> !LEFT_OUT_OF_A_PLAN.contains(finding.code()), page);
    page.blank();
    if (report.keys() == 0) {
      page.labelled(
          "MOVES",
          "The share is the exact figure for " + report.scheme() + ", with no keys to count.");
    } else {
      extent(report, page);
      routes(report.moves(), page);
      page.blank()
          .labelled(
              "AFTER", "%s (now %s)".formatted(spread(report.after()), spread(report.before())));
      LoadTable.print(report.after().load(), report.valuesCounted(), page);
    }
    matrix(report, page);
  }

  private static void extent(GrowthReport report, Page page) {
    page.labelled(
        "MOVES",
        "%s of %s; %s moves %s of all possible keys"
            .formatted(
                number(report.movedRecords()),
                count(report.records(), "record"),
                report.scheme(),
                percent(report.expectedShare())));
    if (report.movedToExisting() > 0 && report.to() > report.from()) {
      page.indented(
          6, count(report.movedToExisting(), "key", "moves", "move") + " between old partitions");
    }
    report.examples().stream()
        .limit(EXAMPLES)
        .forEach(
            moved ->
                page.indented(
                    6, "%s: p%d to p%d".formatted(moved.key(), moved.from(), moved.to())));
  }

  private static String spread(Spread spread) {
    return "busiest %s, %s empty"
        .formatted(finePercent(spread.busiestShare()), number(spread.emptyPartitions()));
  }

  private static void routes(List<Move> moves, Page page) {
    if (moves.isEmpty()) {
      return;
    }
    Map<Integer, List<Move>> bySource =
        moves.stream().collect(groupingBy(Move::from, TreeMap::new, toList()));
    List<List<String>> rows = new ArrayList<>(List.of(List.of("from", "keys", "to (keys)")));
    for (List<Move> leaving : bySource.values().stream().limit(MOST_SOURCES).toList()) {
      rows.add(
          List.of(
              "p" + leaving.get(0).from(),
              number(leaving.stream().mapToLong(Move::keys).sum()),
              Words.list(
                  leaving.stream().map(m -> "p" + m.to() + " (" + number(m.keys()) + ")").toList(),
                  leaving.get(0).keys() < 1000 ? MOST_TARGETS : MOST_TARGETS - 1)));
    }
    page.blank().table("lrl", rows);
    if (bySource.size() > MOST_SOURCES) {
      page.indented(2, "and " + (bySource.size() - MOST_SOURCES) + " more; --format csv has all");
    }
  }

  private static void matrix(GrowthReport report, Page page) {
    if (report.matrix().isEmpty()) {
      return;
    }
    List<Integer> lows = report.matrix().stream().map(Pair::from).distinct().toList();
    List<Integer> highs = report.matrix().stream().map(Pair::to).distinct().toList();
    Map<List<Integer>, String> cells = new HashMap<>();
    for (Pair pair : report.matrix()) {
      cells.put(
          List.of(pair.from(), pair.to()),
          report.keys() == 0 ? percent(pair.expectedShare()) : number(pair.movedKeys()));
    }
    int perTable = (Page.WIDTH - 12) / (2 + Math.max(6, number(report.keys()).length()));
    page.blank().labelled("MATRIX", report.keys() == 0 ? "share of keys moved" : "keys moved");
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
      (i == 0 ? page : page.blank()).table("r".repeat(columns.size() + 1), rows);
    }
  }

  private static Tone tone(GrowthReport report) {
    return switch (report.verdict()) {
      case IN_PLACE, GROWN, UNCHANGED -> Tone.GOOD;
      case CANNOT_TELL -> Tone.WARN;
      case NOT_IN_PLACE, AT_RISK -> Tone.BAD;
    };
  }
}

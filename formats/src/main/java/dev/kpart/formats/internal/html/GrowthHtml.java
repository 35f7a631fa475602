package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Blocks.card;
import static dev.kpart.formats.internal.html.Blocks.figure;
import static dev.kpart.formats.internal.html.Blocks.table;
import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.finePercent;
import static dev.kpart.internal.Words.number;
import static dev.kpart.internal.Words.percent;

import dev.kpart.formats.internal.html.Blocks.Tone;
import dev.kpart.formats.internal.text.GrowthVerdicts;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.GrowthReport.Move;
import dev.kpart.plan.GrowthReport.Spread;
import dev.kpart.plan.Load;
import java.util.Comparator;
import java.util.List;

/** The growth report as HTML. */
public final class GrowthHtml {
  private static final int MOST_ROUTES = 10;

  private GrowthHtml() {}

  public static Element of(GrowthReport report) {
    boolean keys = report.keys() > 0;
    return el(
        "article",
        Blocks.verdict(
            tone(report),
            GrowthVerdicts.label(report),
            report.summary(),
            (report.source().isEmpty() ? "" : report.source() + ": ")
                + change(report)
                + ". "
                + GrowthVerdicts.sentence(report)
                + " "
                + report.cause()),
        keys ? figures(report) : null,
        Blocks.findings("Findings", report.findings()),
        report.steps().isEmpty()
            ? null
            : card(
                report.executed() ? "What to do now" : "The safe way",
                null,
                el("ol.steps", report.steps().stream().map(step -> el("li", Blocks.prose(step))))),
        keys ? Blocks.beside(load("Now", report.before()), load("After", report.after())) : null,
        report.examples().isEmpty()
            ? null
            : Blocks.beside(examples(report), report.moves().isEmpty() ? null : routes(report)),
        report.matrix().isEmpty() ? null : HeatMap.card(report, (pair, figure) -> figure));
  }

  public static String change(GrowthReport report) {
    return "from %s to %s under %s"
        .formatted(number(report.from()), count(report.to(), "partition"), report.scheme());
  }

  public static Element figures(GrowthReport report) {
    Spread before = report.before();
    Spread after = report.after();
    return Blocks.figures(
        figure(
            "Records that move", number(report.movedRecords()), "of " + number(report.records())),
        figure("Expected to move", percent(report.expectedShare()), "of all possible keys"),
        figure(
            "Busiest partition after",
            finePercent(after.busiestShare()),
            "now " + finePercent(before.busiestShare())),
        figure(
            "Empty partitions after",
            number(after.emptyPartitions()),
            "now " + number(before.emptyPartitions())));
  }

  /** One count's load as columns, which suit any number of partitions. */
  public static Element load(String when, Spread spread) {
    return card(
        when + ": " + count(spread.load().size(), "partition"),
        "Computed load. The line marks the ideal.",
        Charts.columns(spread.load().stream().mapToLong(Load::records).toArray()));
  }

  private static Element examples(GrowthReport report) {
    return card(
        "Keys that move",
        "The busiest of them.",
        table(
            "wllr",
            List.of("Key", "From", "To", "Records"),
            report.examples().stream()
                .map(
                    moved ->
                        List.of(
                            Blocks.key(moved.key()),
                            Charts.partition(moved.from()),
                            Charts.partition(moved.to()),
                            number(moved.records())))));
  }

  private static Element routes(GrowthReport report) {
    List<Move> ranked =
        report.moves().stream().sorted(Comparator.comparingLong(move -> -move.keys())).toList();
    double most = (double) ranked.get(0).keys();
    return card(
        "From where to where",
        ranked.size() > MOST_ROUTES
            ? "The busiest of " + count(ranked.size(), "route") + "."
            : "Every route.",
        table(
            "llwr",
            List.of("From", "To", "", "Keys"),
            ranked.stream()
                .limit(MOST_ROUTES)
                .map(
                    move ->
                        List.of(
                            Charts.partition(move.from()),
                            Charts.partition(move.to()),
                            Charts.span(0, (double) move.keys(), most),
                            number(move.keys())))));
  }

  private static Tone tone(GrowthReport report) {
    return switch (report.verdict()) {
      case IN_PLACE, GROWN, UNCHANGED -> Tone.GOOD;
      case CANNOT_TELL -> Tone.WARN;
      case NOT_IN_PLACE, AT_RISK -> Tone.BAD;
    };
  }
}

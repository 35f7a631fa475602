package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.internal.Words;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.GrowthReport.Pair;
import java.util.List;
import java.util.function.BiFunction;

/** The keys moved between every pair of counts, darker where more move. */
public final class HeatMap {
  /** Most pairs move over half of the keys, so the shades are spent there. */
  private static final double[] SHADE_FROM = {0.4, 0.6, 0.72, 0.82, 0.9};

  private static final int MOST_KEYS_AS_COUNTS = 999;

  private HeatMap() {}

  /** Takes a function that makes each cell's content from its pair and its figure. */
  public static Element card(GrowthReport report, BiFunction<Pair, String, Object> content) {
    boolean counts = report.keys() > 0 && report.keys() <= MOST_KEYS_AS_COUNTS;
    List<Integer> highs = report.matrix().stream().map(Pair::to).distinct().toList();
    Element body = el("tbody");
    for (int low : report.matrix().stream().map(Pair::from).distinct().toList()) {
      List<Pair> pairs = report.matrix().stream().filter(pair -> pair.from() == low).toList();
      Element row = el("tr", el("th", low).with("scope", "row"));
      highs.subList(pairs.size(), highs.size()).forEach(unused -> row.add(el("td")));
      for (Pair pair : pairs) {
        double share =
            report.keys() == 0 ? pair.expectedShare() : (double) pair.movedKeys() / report.keys();
        String figure = counts ? Words.number(pair.movedKeys()) : Math.round(100 * share) + "%";
        boolean chosen = pair.from() == report.from() && pair.to() == report.to();
        row.add(
            el("td.heat-" + shade(share) + (chosen ? ".chosen" : ""), content.apply(pair, figure)));
      }
      body.add(row);
    }
    Element head =
        el(
            "tr",
            el("th", "from \\ to"),
            highs.stream().map(to -> el("th", to).with("scope", "col")));
    return Blocks.card(
        "Keys moved between counts",
        (counts ? "Out of " + Words.count(report.keys(), "key") + "." : "As a share of the keys.")
            + " A stronger colour moves more.",
        el("div.scroll", el("table.heat", el("thead", head), body)));
  }

  private static int shade(double share) {
    int shade = 0;
    while (shade < SHADE_FROM.length && share >= SHADE_FROM[shade]) {
      shade++;
    }
    return shade;
  }
}

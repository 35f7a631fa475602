package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Charts;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Words;
import dev.kpart.plan.GrowthReport.Spread;
import dev.kpart.plan.Load;
import java.util.List;
import java.util.function.ToIntFunction;

/** The partitions at one count, each with its load and its keys. */
final class Board {
  private Board() {}

  static Element card(
      String when, String caption, Spread spread, List<Chip> chips, ToIntFunction<Chip> place) {
    long total = spread.load().stream().mapToLong(Load::records).sum();
    double ideal = (double) total / spread.load().size();
    Element rows = el("ul.board");
    for (Load load : spread.load()) {
      rows.add(
          el(
              "li",
              el(
                  "div.gauge",
                  Charts.partition(load.partition()),
                  el("span.muted", Words.percent((double) load.records() / total)),
                  Charts.bar((double) load.records(), ideal, spread.busiestShare() * total)),
              el(
                  "div.chips",
                  chips.stream()
                      .filter(chip -> place.applyAsInt(chip) == load.partition())
                      .map(chip -> chip.draw(when)),
                  load.records() == 0 ? el("span.empty", "empty") : null)));
    }
    return Blocks.card(when + ": " + Words.count(spread.load().size(), "partition"), caption, rows)
        .with("id", when);
  }
}

package dev.kpart.formats.internal.text;

import static dev.kpart.internal.Words.number;

import dev.kpart.internal.Words;
import dev.kpart.plan.Load;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Prints a bar for each partition against the ideal; for a large topic, only the extremes. */
final class LoadTable {
  private static final int MOST_ROWS = 64;
  private static final int BUSIEST = 15;
  private static final int QUIETEST = 5;
  private static final int BAR = 22;

  private LoadTable() {}

  static void print(List<Load> load, boolean valuesCounted, Page page) {
    long total = load.stream().mapToLong(Load::records).sum();
    List<Load> ranked =
        load.stream().sorted(Comparator.comparingLong(one -> -one.records())).toList();
    double most = (double) ranked.get(0).records();
    int ideal = Page.bar((double) total / load.size(), most, BAR).length();
    boolean all = load.size() <= MOST_ROWS;
    List<Load> shown = new ArrayList<>(all ? load : ranked.subList(0, BUSIEST));
    if (!all) {
      shown.addAll(ranked.subList(load.size() - QUIETEST, load.size()));
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "",
            "records",
            "share",
            "keys",
            valuesCounted ? "bytes" : "key bytes",
            "| is the ideal"));
    for (Load one : shown) {
      String bar = String.format("%-" + BAR + "s", Page.bar((double) one.records(), most, BAR));
      rows.add(
          List.of(
              "p" + one.partition(),
              number(one.records()),
              Words.finePercent((double) one.records() / total),
              number(one.keys()),
              Words.bytes(one.bytes()),
              bar.substring(0, ideal) + "|" + bar.substring(ideal)));
    }
    if (!all) {
      rows.add(1 + BUSIEST, List.of("..."));
    }
    page.table("lrrrrl", rows);
    if (!all) {
      page.indented(2, "These are the busiest and the quietest; --format csv lists them all.");
    }
  }
}

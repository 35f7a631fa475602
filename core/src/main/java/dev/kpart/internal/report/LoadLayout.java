package dev.kpart.internal.report;

import static dev.kpart.internal.Words.finePercent;
import static dev.kpart.internal.Words.number;

import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.plan.Load;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A bar for each partition against the ideal. */
public final class LoadLayout {
  private static final int MOST_ROWS_ON_A_PAGE = 32;
  private static final int MOST_ROWS = 64;
  private static final int BUSIEST = 15;
  private static final int QUIETEST = 5;
  private static final int BAR = 22;

  private LoadLayout() {}

  /**
   * For a large topic, a page has columns and a terminal only the extremes.
   *
   * @param bytes what to call the bytes; null leaves them out
   */
  public static void add(List<Load> load, @Nullable String bytes, Layout layout) {
    Layout out = layout;
    if (load.size() > MOST_ROWS_ON_A_PAGE) {
      layout.add(columns(load));
      out = layout.inTerminal();
    }
    double total = (double) load.stream().mapToLong(Load::records).sum();
    List<Load> ranked =
        load.stream().sorted(Comparator.comparingLong(one -> -one.records())).toList();
    double most = (double) ranked.get(0).records();
    boolean all = load.size() <= MOST_ROWS;
    List<Load> shown = new ArrayList<>(all ? load : ranked.subList(0, BUSIEST));
    if (!all) {
      shown.addAll(ranked.subList(load.size() - QUIETEST, load.size()));
    }
    List<List<?>> rows = new ArrayList<>();
    for (Load one : shown) {
      rows.add(
          List.of(
              Cell.partition(one.partition()),
              number(one.records()),
              finePercent(one.records() / Math.max(1, total)),
              number(one.keys()),
              bytes == null ? "" : Words.bytes(one.bytes()),
              new Cell.Bar((double) one.records(), most, total / load.size(), BAR)));
    }
    if (!all) {
      rows.add(BUSIEST, List.of("..."));
    }
    out.table(
        "lrrrrw",
        List.of("", "records", "share", "keys", Objects.toString(bytes, ""), "| is the ideal"),
        rows);
    if (!all) {
      out.indented(
          2,
          Prose.of(
              "These are the busiest and the quietest; %s lists them all.", Flag.FORMAT.to("csv")));
    }
  }

  public static Block.Columns columns(List<Load> load) {
    return new Block.Columns(load.stream().map(Load::records).toList());
  }
}

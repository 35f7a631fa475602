package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;

import java.util.stream.IntStream;

/** Bars and load charts, as SVG that stretches to its container and needs no script. */
public final class Charts {
  private static final int MOST_COLUMNS = 250;
  private static final int HEIGHT = 100;

  private Charts() {}

  /** A bar with a mark across it, such as the ideal. What passes the mark is drawn stronger. */
  public static Element bar(double value, double mark, double most) {
    Element bar = span(0, Math.min(value, mark), most);
    if (value > mark) {
      bar.add(rect("over", mark, value, most));
    }
    String at = along(mark, most);
    return bar.add(
        el("line.mark").with("x1", at).with("x2", at).with("y1", "-20%").with("y2", "120%"));
  }

  /** A stretch of a scale that runs from 0 to {@code most}. */
  public static Element span(double from, double to, double most) {
    return el("svg.bar", rect("fill", from, to, most)).with("aria-hidden", true);
  }

  /** A column for each partition; past 250, each column is the busiest of several. */
  public static Element columns(long[] records) {
    int each = (records.length + MOST_COLUMNS - 1) / MOST_COLUMNS;
    int columns = (records.length + each - 1) / each;
    int busiest =
        IntStream.range(0, records.length).reduce(0, (a, b) -> records[b] > records[a] ? b : a);
    double most = (double) Math.max(1, records[busiest]);
    double ideal =
        IntStream.range(0, records.length).mapToLong(p -> records[p]).average().orElse(0);
    double mark = HEIGHT * (1 - ideal / most);
    StringBuilder below = new StringBuilder();
    StringBuilder above = new StringBuilder();
    for (int column = 0; column < columns; column++) {
      long tallest = 0;
      for (int p = column * each; p < Math.min(records.length, (column + 1) * each); p++) {
        tallest = Math.max(tallest, records[p]);
      }
      double top = HEIGHT * (1 - tallest / most);
      below.append(box(column + 0.1, Math.max(top, mark), 0.8, HEIGHT - Math.max(top, mark)));
      if (top < mark) {
        above.append(box(column + 0.1, top, 0.8, mark - top));
      }
    }
    String summary =
        "Busiest: p%d with %s. Ideal: %s.%s"
            .formatted(
                busiest,
                count(records[busiest], "record"),
                ideal < 10 ? decimal(ideal) : number(Math.round(ideal)),
                each > 1 ? " Each column is the busiest of " + each + " partitions." : "");
    return el(
        "figure",
        plot("columns", columns, HEIGHT, summary)
            .add(
                el("path.fill").with("d", below),
                el("path.over").with("d", above),
                el("path.mark").with("d", "M0 " + decimal(mark) + "H" + columns)),
        axis("p0", "p" + (records.length - 1)),
        el("figcaption", summary));
  }

  /** A drawing in its own units, stretched to the size that its class gives it. */
  public static Element plot(String style, long width, int height, String description) {
    return el("svg." + style)
        .with("viewBox", "0 0 " + width + " " + height)
        .with("preserveAspectRatio", "none")
        .with("role", "img")
        .with("aria-label", description);
  }

  /** Returns the path of a rectangle. */
  public static String box(double x, double y, double width, double height) {
    return "M%s %sh%sv%sH%sz"
        .formatted(decimal(x), decimal(y), decimal(width), decimal(height), decimal(x));
  }

  public static Element axis(String start, String end) {
    return el("div.axis", el("span", start), el("span", end));
  }

  public static Element partition(int partition) {
    return el("span.partition", "p" + partition);
  }

  private static Element rect(String style, double from, double to, double most) {
    return el("rect." + style)
        .with("x", along(from, most))
        .with("width", along(to - from, most))
        .with("height", "100%");
  }

  static String along(double value, double most) {
    return decimal(most <= 0 ? 0 : 100 * value / most) + "%";
  }

  private static String decimal(double value) {
    return String.valueOf(Math.round(value * 100) / 100.0);
  }
}

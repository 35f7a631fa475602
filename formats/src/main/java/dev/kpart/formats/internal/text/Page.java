package dev.kpart.formats.internal.text;

import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Block;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Draws a layout as text for an 80-column terminal. Everything printed through it is escaped, so
 * users' text cannot drive the terminal.
 */
public final class Page {

  private final PrintWriter out;
  private final boolean colour;

  public Page(PrintWriter out, boolean colour) {
    this.out = out;
    this.colour = colour;
  }

  public void draw(Layout layout) {
    for (Block block : layout.blocks(false)) {
      if (block instanceof Block.Headline headline) {
        labelled(
            headline.label(),
            (headline.subject().isEmpty() ? "" : headline.subject() + ": ") + headline.sentence());
      } else if (block instanceof Block.Paragraph paragraph) {
        String text = paragraph.text().toString();
        if (paragraph.label() == null) {
          wrap(text, Layout.WIDTH - paragraph.indent())
              .forEach(line -> line(" ".repeat(paragraph.indent()) + line));
        } else {
          labelled(paragraph.label(), text);
        }
      } else if (block instanceof Block.Line line) {
        line(line.text().toString());
      } else if (block instanceof Block.Gap) {
        line("");
      } else if (block instanceof Block.Table table) {
        table(table);
      } else if (block instanceof Block.Section section) {
        draw(section.content());
      }
    }
  }

  private void line(String text) {
    out.print(Words.escape(text));
    out.print('\n');
  }

  /** The paragraph hangs beside its label. */
  private void labelled(Label label, String text) {
    int indent = Math.max(Layout.MARGIN, label.word().length() + 1);
    String shown = Words.escape(label.word());
    out.print(colour ? "\033[" + code(label.tone()) + "m" + shown + "\033[0m" : shown);
    int pad = indent - label.word().length();
    for (String line : wrap(text, Layout.WIDTH - indent)) {
      line(" ".repeat(pad) + line);
      pad = indent;
    }
  }

  private void table(Block.Table table) {
    String columns = table.columns();
    List<List<String>> rows =
        Stream.<List<?>>concat(Stream.of(table.header()), table.rows().stream())
            .filter(row -> !row.isEmpty())
            .map(row -> cells(row, columns))
            .toList();
    String alignment = columns.replaceAll("[A-Z]", "");
    int[] widths = new int[alignment.length()];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        String cell = row.get(column);
        String pad = " ".repeat(widths[column] - cell.length());
        line.append("  ").append(alignment.charAt(column) == 'r' ? pad + cell : cell + pad);
      }
      line(line.toString().stripTrailing());
    }
  }

  private static List<String> cells(List<?> row, String columns) {
    return IntStream.range(0, row.size())
        .filter(i -> Character.isLowerCase(columns.charAt(i)))
        .mapToObj(i -> Words.escape(cell(row.get(i))))
        .toList();
  }

  private static String cell(Object cell) {
    if (cell instanceof Cell.Clipped clipped) {
      return clipped.whole() instanceof Key key
          ? key.toString(clipped.width())
          : Words.shorten(Words.escape(clipped.whole().toString()), clipped.width());
    } else if (cell instanceof Cell.Partition partition) {
      return "p" + partition.number();
    } else if (cell instanceof Cell.Linked linked) {
      return linked.name();
    } else if (cell instanceof Cell.Bar bar) {
      String drawn = bar(bar.value(), bar.most(), bar.width());
      return bar.mark() == null
          ? drawn
          : new StringBuilder(drawn + " ".repeat(bar.width() - drawn.length()))
              .insert(bar(bar.mark(), bar.most(), bar.width()).length(), '|')
              .toString();
    }
    return cell.toString();
  }

  private static String code(Tone tone) {
    return switch (tone) {
      case PLAIN -> "1";
      case GOOD -> "1;32";
      case WARN -> "1;33";
      case BAD -> "1;31";
    };
  }

  /** Returns a bar of up to {@code width} characters; anything above zero gets at least one. */
  private static String bar(double value, double most, int width) {
    return "#".repeat(value <= 0 ? 0 : (int) Math.max(1, Math.round(width * value / most)));
  }

  /** Breaks at spaces. A line that starts with a space is a command or setting, and stays whole. */
  private static List<String> wrap(String text, int width) {
    List<String> lines = new ArrayList<>();
    for (String paragraph : text.split("\n", -1)) {
      String rest = Words.escape(paragraph);
      while (rest.length() > width && !rest.startsWith(" ")) {
        int space = rest.lastIndexOf(' ', width);
        int cut = space > 0 ? space : rest.indexOf(' ');
        if (cut < 0) {
          break;
        }
        lines.add(rest.substring(0, cut).stripTrailing());
        rest = rest.substring(cut).stripLeading();
      }
      lines.add(rest);
    }
    return lines;
  }
}

package dev.kpart.formats.internal.text;

import dev.kpart.Finding;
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
 * Text for an 80-column terminal: labelled paragraphs, tables and bars. Everything printed through
 * it is escaped, so users' text cannot drive the terminal.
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
            headline.label().word(),
            headline.label().tone(),
            (headline.subject().isEmpty() ? "" : headline.subject() + ": ") + headline.sentence());
      } else if (block instanceof Block.Paragraph paragraph) {
        Label label = paragraph.label();
        if (label == null) {
          indented(paragraph.indent(), paragraph.text().toString());
        } else {
          labelled(label.word(), label.tone(), paragraph.text().toString());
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

  private void table(Block.Table table) {
    String columns = table.columns();
    table(
        columns.replaceAll("[A-Z]", ""),
        Stream.<List<?>>concat(Stream.of(table.header()), table.rows().stream())
            .filter(row -> !row.isEmpty())
            .map(
                row ->
                    IntStream.range(0, row.size())
                        .filter(i -> Character.isLowerCase(columns.charAt(i)))
                        .mapToObj(i -> cell(row.get(i)))
                        .toList())
            .toList());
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

  public Page blank() {
    return line("");
  }

  /** Prints one line as it is, unwrapped: for a command or a setting that will be copied. */
  public Page line(String text) {
    out.print(Words.escape(text));
    out.print('\n');
    return this;
  }

  /** Prints a wrapped paragraph. */
  public Page text(String text) {
    return indented(0, text);
  }

  /** Prints a wrapped paragraph, indented by so many columns. */
  public Page indented(int columns, String text) {
    wrap(text, Layout.WIDTH - columns).forEach(line -> line(" ".repeat(columns) + line));
    return this;
  }

  /** Prints a short upper-case label such as CAUSE, with a paragraph hanging beside it. */
  public Page labelled(String label, String text) {
    return labelled(label, Tone.PLAIN, text);
  }

  public Page labelled(String label, Tone tone, String text) {
    int indent = Math.max(Layout.MARGIN, label.length() + 1);
    String shown = Words.escape(label);
    out.print(colour ? "\033[" + code(tone) + "m" + shown + "\033[0m" : shown);
    int pad = indent - label.length();
    for (String line : wrap(text, Layout.WIDTH - indent)) {
      line(" ".repeat(pad) + line);
      pad = indent;
    }
    return this;
  }

  /** Prints a finding as ERROR, WARN or NOTE, and what to do about it. */
  public Page finding(Finding finding) {
    draw(new Layout().finding(finding));
    return this;
  }

  /**
   * Prints rows in columns, indented by two.
   *
   * @param alignment one letter for each column: l for left, r for right
   */
  public Page table(String alignment, List<List<String>> rows) {
    int[] widths = new int[alignment.length()];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], Words.escape(row.get(column)).length());
      }
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        String cell = Words.escape(row.get(column));
        String pad = " ".repeat(widths[column] - cell.length());
        line.append("  ").append(alignment.charAt(column) == 'r' ? pad + cell : cell + pad);
      }
      line(line.toString().stripTrailing());
    }
    return this;
  }

  /** Returns a bar of up to {@code width} characters; anything above zero gets at least one. */
  public static String bar(double value, double most, int width) {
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

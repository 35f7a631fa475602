package dev.kpart.formats.internal.text;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * Text for an 80-column terminal: labelled paragraphs, tables and bars. Everything printed through
 * it is escaped, so users' text cannot drive the terminal.
 */
public final class Page {
  public static final int WIDTH = 80;

  private static final int LABEL_WIDTH = 6;

  /** A label's colour. It only repeats what the label says. */
  public enum Tone {
    PLAIN("1"),
    GOOD("1;32"),
    WARN("1;33"),
    BAD("1;31");

    private final String code;

    Tone(String code) {
      this.code = code;
    }
  }

  private final PrintWriter out;
  private final boolean colour;

  public Page(PrintWriter out, boolean colour) {
    this.out = out;
    this.colour = colour;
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
    wrap(text, WIDTH - columns).forEach(line -> line(" ".repeat(columns) + line));
    return this;
  }

  /** Prints a short upper-case label such as CAUSE, with a paragraph hanging beside it. */
  public Page labelled(String label, String text) {
    return labelled(label, Tone.PLAIN, text);
  }

  public Page labelled(String label, Tone tone, String text) {
    int indent = Math.max(LABEL_WIDTH, label.length() + 1);
    String shown = Words.escape(label);
    out.print(colour ? "\033[" + tone.code + "m" + shown + "\033[0m" : shown);
    int pad = indent - label.length();
    for (String line : wrap(text, WIDTH - indent)) {
      line(" ".repeat(pad) + line);
      pad = indent;
    }
    return this;
  }

  /** Prints a finding as ERROR, WARN or NOTE, and what to do about it. */
  public Page finding(Finding finding) {
    switch (finding.severity()) {
      case ERROR -> labelled("ERROR", Tone.BAD, finding.message());
      case WARNING -> labelled("WARN", Tone.WARN, finding.message());
      case INFO -> labelled("NOTE", finding.message());
    }
    String fix = finding.fix();
    if (fix == null) {
      return this;
    }
    return finding.severity() == Finding.Severity.INFO
        ? indented(LABEL_WIDTH, fix)
        : labelled("FIX", fix);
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

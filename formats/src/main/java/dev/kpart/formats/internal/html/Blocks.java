package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.Finding;
import dev.kpart.Key;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pieces that every report and view is laid out with. */
public final class Blocks {
  /** A label's colour. It only repeats what the label says. */
  public enum Tone {
    GOOD("good"),
    WARN("warn"),
    BAD("bad"),
    PLAIN("plain");

    private final String style;

    Tone(String style) {
      this.style = style;
    }
  }

  /** A page can wrap a key, so it shows far more of one than a terminal does. */
  private static final int KEY_WIDTH = 240;

  private Blocks() {}

  /** The answer: a label, one sentence in large type, and what it is about. */
  public static Element verdict(Tone tone, String label, String headline, String subject) {
    return el(
        "header.verdict",
        el("p.subject", badge(tone, label), " ", subject),
        el("h2.headline", headline));
  }

  public static Element badge(Tone tone, String label) {
    return el("span.badge." + tone.style, label);
  }

  public static Element figures(@Nullable Element... figures) {
    return el("dl.figures", (Object[]) figures);
  }

  public static Element figure(String name, String value, @Nullable String detail) {
    return el(
        "div.figure",
        el("dt", name),
        el("dd.value", value),
        detail == null ? null : el("dd.detail", detail));
  }

  public static Element card(String title, @Nullable String caption, @Nullable Object... content) {
    return el("section.card", el("h3", title), caption == null ? null : el("p.caption", caption))
        .add(content);
  }

  /** Sets cards side by side where there is room. */
  public static Element beside(@Nullable Object... cards) {
    return el("div.beside", cards);
  }

  public static Element key(Key key) {
    return el("code.key", key.toString(KEY_WIDTH));
  }

  /**
   * Lays out rows of cells, which may be text or elements.
   *
   * @param layout one letter for each column: l for left, r for right, w to take the spare width
   */
  public static Element table(String layout, List<String> header, Stream<List<Object>> rows) {
    return table("table", layout, header, rows);
  }

  /** The same, for rows too wide for a phone. There each becomes a block of labelled values. */
  public static Element wideTable(String layout, List<String> header, Stream<List<Object>> rows) {
    return table("table.stacks", layout, header, rows);
  }

  private static Element table(
      String selector, String layout, List<String> header, Stream<List<Object>> rows) {
    Element head = el("tr");
    for (int i = 0; i < header.size(); i++) {
      head.add(el("th." + layout.charAt(i), header.get(i)).with("scope", "col"));
    }
    Element body = el("tbody");
    rows.forEachOrdered(
        cells -> {
          Element row = el("tr");
          for (int i = 0; i < header.size(); i++) {
            row.add(el("td." + layout.charAt(i), cells.get(i)).with("data-label", header.get(i)));
          }
          body.add(row);
        });
    return el("div.scroll", el(selector, el("thead", head), body));
  }

  public static @Nullable Element findings(String title, List<Finding> findings) {
    return findings.isEmpty()
        ? null
        : card(title, null, el("ul.findings", findings.stream().map(Blocks::finding)));
  }

  /** Splits a message into paragraphs. A line that starts with a space is a command or setting. */
  static Stream<Element> prose(String text) {
    return text.lines()
        .map(
            line ->
                line.startsWith(" ") ? el("pre", line.replaceFirst("^ {1,2}", "")) : el("p", line));
  }

  public static Element finding(Finding finding) {
    Element badge =
        switch (finding.severity()) {
          case ERROR -> badge(Tone.BAD, "Error");
          case WARNING -> badge(Tone.WARN, "Warning");
          case INFO -> badge(Tone.PLAIN, "Note");
        };
    String fix = finding.fix();
    return el(
            "li",
            badge,
            el(
                "div",
                prose(finding.message()),
                fix == null ? null : el("div.fix", el("strong", "Fix"), el("div", prose(fix)))))
        .with("data-code", finding.code());
  }
}

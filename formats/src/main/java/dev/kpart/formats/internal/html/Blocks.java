package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Tone;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pieces that every report and view is laid out with. */
public final class Blocks {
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
    return el("span.badge." + Words.of(tone), label);
  }

  static Element badge(Label label) {
    String word = label.word();
    return badge(
        label.tone(), word.length() <= 2 ? word : capitalized(word.toLowerCase(Locale.ROOT)));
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
          for (int i = 0; i < (header.isEmpty() ? layout.length() : header.size()); i++) {
            row.add(
                el("td." + layout.charAt(i), i < cells.size() ? cells.get(i) : null)
                    .with("data-label", header.isEmpty() ? "" : header.get(i)));
          }
          body.add(row);
        });
    return el("div.scroll", el(selector, header.isEmpty() ? null : el("thead", head), body));
  }

  public static String capitalized(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }
}

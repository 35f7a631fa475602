package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Words;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One key as it is drawn. Pressing it chooses it for the explanation.
 *
 * @param index its place among the keys that are drawn
 * @param label the key as it was typed
 * @param from its partition now, or {@link Scheme#RANDOM}
 * @param to its partition after growing
 */
record Chip(int index, Key key, Key label, long records, int from, int to, boolean chosen) {
  private static final int LABEL_WIDTH = 28;

  boolean moves() {
    return from != to && from != Scheme.RANDOM && to != Scheme.RANDOM;
  }

  /** Draws the key, with its route if it moves. The place tells its several drawings apart. */
  Element draw(String place) {
    return draw(
        place,
        moves() ? from + "→" + to : null,
        moves() ? "moves from partition " + from + " to " + to : "stays");
  }

  Element draw(String place, @Nullable String mark, String spoken) {
    return Controls.button(
            mark == null ? "chip" : "chip.marked",
            place + "-" + index,
            Map.of("key", index),
            Words.shorten(label.toString(), LABEL_WIDTH),
            records > 1 ? el("span.weight", "×" + Words.number(records)) : null,
            mark == null ? null : el("span.route", mark))
        .with("aria-label", label + ", " + spoken)
        .with("aria-pressed", chosen);
  }
}

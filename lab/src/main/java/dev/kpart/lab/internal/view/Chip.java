package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Words;
import dev.kpart.internal.hash.TableHash;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One key as it is drawn. Pressing it follows it.
 *
 * @param label the key as it was typed
 * @param from its partition now, or {@link Scheme#RANDOM}
 * @param to its partition after growing
 */
record Chip(Key key, Key label, long records, int from, int to, boolean followed) {
  private static final int LABEL_WIDTH = 36;

  /** Names a key in the address, however long it is and wherever it stands in the list. */
  static String id(Key label) {
    return Long.toHexString(TableHash.of(label.bytes(), 0, label.length()));
  }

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
            place + "-" + id(label),
            Map.of("follow", id(label)),
            label.toString(LABEL_WIDTH),
            records > 1 ? el("span.weight", "×" + Words.number(records)) : null,
            mark == null ? null : el("span.route", mark))
        .with("aria-label", label + ", " + spoken)
        .with("aria-pressed", followed);
  }
}

package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.Placement;
import dev.kpart.Scheme;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Words;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The way from one key's bytes to its partition. */
final class Explanation {
  private static final int MOST_BYTES = 48;

  private Explanation() {}

  static Element card(Chip chip, List<Scheme> schemes, int from, int to) {
    Element heading =
        el(
            "div.heading",
            el("h3", "How ", Blocks.key(chip.label()), " is placed"),
            chip.followed()
                ? Controls.button("small", "unpin", Map.of("follow", ""), "Close")
                : el("span.caption", "Click any key to follow it."));
    return el(chip.followed() ? "section.card.pinned" : "section.card", heading)
        .with("id", "explanation")
        .add(
            schemes.stream()
                .map(
                    scheme ->
                        steps(scheme.explain(chip.key(), from), scheme.explain(chip.key(), to))));
  }

  static String place(int partition) {
    return partition == Scheme.RANDOM ? "any" : String.valueOf(partition);
  }

  private static Element steps(Placement now, Placement after) {
    byte[] bytes = now.key().bytes();
    int shown = Math.min(bytes.length, MOST_BYTES);
    String hex = HexFormat.ofDelimiter(" ").formatHex(bytes, 0, shown);
    return el(
        "ol.pipeline",
        step(
            Words.count(bytes.length, "byte"), el("code", hex, shown < bytes.length ? " …" : null)),
        step(
            now.hashFunction(),
            el("code", now.hash()),
            el("code.muted", "0x%08x".formatted(now.hash()))),
        step(now.signRule(), el("code", now.masked())),
        step(
            "partition under " + now.scheme(),
            result(now),
            now.partitions() == after.partitions() ? "" : result(after)));
  }

  private static Element result(Placement placement) {
    int partition = Objects.requireNonNullElse(placement.partition(), Scheme.RANDOM);
    return partition == Scheme.RANDOM
        ? el("code", "at random")
        : el("code", placement.formula() + " = ", el("strong", partition));
  }

  private static Element step(String name, Object... values) {
    return el("li", el("span.caption", name)).add(values);
  }
}

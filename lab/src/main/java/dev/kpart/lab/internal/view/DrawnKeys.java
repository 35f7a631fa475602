package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.formats.internal.html.HtmlDrawer;
import dev.kpart.internal.Words;
import dev.kpart.internal.grow.GrowthLayout;
import dev.kpart.internal.locate.AgreementAdvice;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TopKeys;
import dev.kpart.internal.table.TopKeys.Top;
import dev.kpart.internal.writers.KeyCount;
import dev.kpart.plan.GrowthReport;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The keys themselves: in their partitions, where two clients disagree, and the one followed. */
final class DrawnKeys {
  private static final int MOST_KEYS_DRAWN = 300;
  private static final int MOST_PARTITIONS_DRAWN = 64;
  private static final int KEYS_IN_A_SUMMARY = 48;

  private final Form form;
  private final KeyInput input;
  private final KeyTable table;
  private final GrowthReport growth;
  private final Scheme scheme;
  private final int limit;
  private final List<Top> busiest;
  private final @Nullable Top followed;

  DrawnKeys(Form form, KeyInput input, KeyTable table, GrowthReport growth) {
    this.form = form;
    this.input = input;
    this.table = table;
    this.growth = growth;
    scheme = growth.scheme();
    limit =
        growth.keys() <= MOST_KEYS_DRAWN
                && Math.max(growth.from(), growth.to()) <= MOST_PARTITIONS_DRAWN
            ? MOST_KEYS_DRAWN
            : KEYS_IN_A_SUMMARY;
    busiest = busiest(limit, key -> true);
    followed = followed();
  }

  /** The explanation comes last in this group, so that it can stick while the keys scroll by. */
  Element render(@Nullable Scheme rival) {
    List<Chip> chips = busiest.stream().map(this::chip).toList();
    Chip explained =
        followed != null
            ? chip(followed)
            : chips.stream().filter(Chip::moves).findFirst().orElse(chips.get(0));
    return el(
        "div.stack",
        followed == null && form.isSet("follow")
            ? el("p.notice", "The key that you followed is not in the list now.")
            : null,
        rival == null ? null : comparison(rival),
        limit == MOST_KEYS_DRAWN ? boards(chips) : summary(chips),
        Explanation.card(
            explained,
            rival == null ? List.of(scheme) : List.of(scheme, rival),
            growth.from(),
            growth.to()));
  }

  private Element boards(List<Chip> chips) {
    return Blocks.beside(
        Board.card(
            "Now", "Keys that will move are marked from→to.", growth.before(), chips, Chip::from),
        Board.card(
            "After",
            "The line across each load bar marks the ideal.",
            growth.after(),
            chips,
            Chip::to));
  }

  private List<Element> summary(List<Chip> chips) {
    return List.of(
        new HtmlDrawer().draw(GrowthLayout.loads(growth, new Layout())),
        Blocks.card(
            chips.size() < growth.keys()
                ? chips.size() + " of the keys, those with most records"
                : "The keys",
            "There are too many keys or partitions to draw each in its place. The figures count"
                + " every key.",
            el("div.chips", chips.stream().map(chip -> chip.draw("listed")))));
  }

  private Element comparison(Scheme other) {
    int from = growth.from();
    long differing = KeyCount.placedApart(table, scheme, other, from);
    List<Top> listed =
        busiest(
            limit,
            key -> scheme.partition(key.bytes(), from) != other.partition(key.bytes(), from));
    Element chips = el("div.chips");
    for (Top top : listed) {
      Chip chip = chip(top);
      String mine = Explanation.place(chip.from());
      String theirs = Explanation.place(other.partition(top.key().bytes(), from));
      chips.add(chip.draw("differs", mine + "≠" + theirs, "on " + mine + " against " + theirs));
    }
    List<String> clients = List.of(form.text("client", "java"), form.text("compare"));
    Finding advice = AgreementAdvice.of(clients);
    return Blocks.card(
            "%s disagree on %s of %s"
                .formatted(Words.list(clients), number(differing), count(growth.keys(), "key")),
            "That is at %s; at %s they disagree on %s. If both write the topic, each such key is split."
                .formatted(
                    count(from, "partition"),
                    number(growth.to()),
                    number(KeyCount.placedApart(table, scheme, other, growth.to()))),
            advice == null ? null : KeysView.drawer(form).content(new Layout().finding(advice)),
            chips,
            differing > listed.size()
                ? el(
                    "p.caption.more",
                    "And "
                        + count(differing - listed.size(), "more key")
                        + ". The last command below places them all.")
                : null)
        .with("id", "comparison");
  }

  private @Nullable Top followed() {
    if (form.isSet("follow")) {
      return busiest(1, key -> Chip.id(input.label(key)).equals(form.text("follow"))).stream()
          .findFirst()
          .orElse(null);
    }
    // The route also takes a place among the drawn keys, in the order of their bytes.
    Integer place = form.index("key", busiest.size());
    return place == null
        ? null
        : busiest.stream().sorted(Comparator.comparing(Top::key)).toList().get(place);
  }

  private List<Top> busiest(int most, Predicate<Key> wanted) {
    TopKeys top = new TopKeys(most);
    table.visit(
        rows -> {
          if (wanted.test(rows.key())) {
            top.offer(rows, 0);
          }
        });
    return top.items();
  }

  private Chip chip(Top top) {
    byte[] bytes = top.key().bytes();
    return new Chip(
        top.key(),
        input.label(top.key()),
        top.records(),
        scheme.partition(bytes, growth.from()),
        scheme.partition(bytes, growth.to()),
        top.equals(followed));
  }
}

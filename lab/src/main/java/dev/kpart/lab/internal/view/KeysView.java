package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Checks.MAX_PARTITIONS;
import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Blocks.Tone;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.formats.internal.html.GrowthHtml;
import dev.kpart.formats.internal.html.HeatMap;
import dev.kpart.internal.Words;
import dev.kpart.internal.findings.AgreementAdvice;
import dev.kpart.internal.findings.GrowthFindings;
import dev.kpart.internal.findings.SkewFindings;
import dev.kpart.internal.plan.Counts;
import dev.kpart.internal.plan.Disagreement;
import dev.kpart.internal.plan.ForecastAssumptions;
import dev.kpart.internal.plan.GrowthFacts;
import dev.kpart.internal.plan.KeyLists;
import dev.kpart.internal.plan.SkewFacts;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TopKeys;
import dev.kpart.internal.table.TopKeys.Top;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.SkewReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keys in their partitions, before and after growing. */
public final class KeysView {
  private static final int MOST_KEYS_DRAWN = 300;
  private static final int MOST_PARTITIONS_DRAWN = 64;
  private static final int KEYS_IN_A_SUMMARY = 48;

  /** The rest of growth's findings are about running the change, which is the command's job. */
  private static final Set<String> GROWTH_FINDINGS = Set.of("cannot-shrink", "cheaper-count");

  private final Form form;
  private final KeyInput input;
  private final int from;
  private final int to;
  private final String client;
  private final Scheme scheme;
  private final @Nullable Scheme rival;
  private final List<Integer> crossed;

  private KeysView(Form form) {
    this.form = form;
    from = form.integer("partitions", 1, MAX_PARTITIONS);
    to = form.integer("to", 1, MAX_PARTITIONS);
    client = form.text("client", "java");
    scheme = Form.blame("client", () -> Schemes.named(client));
    rival =
        form.isSet("compare")
            ? Form.blame("compare", () -> Schemes.named(form.text("compare")))
            : null;
    Stream<Integer> listed =
        Stream.of(form.text("counts").split("[,\\s]+", -1))
            .filter(text -> !text.isEmpty())
            .map(text -> Form.integer("counts", text, 1, MAX_PARTITIONS));
    crossed =
        Form.blame(
            "counts",
            () -> Counts.checked(Stream.concat(listed, Stream.of(from, to)).sorted().toList()));
    input = new KeyInput(form);
  }

  public static Element render(Form form) {
    KeysView view = new KeysView(form);
    try (KeyTable table =
        form.isBodyBlank() ? KeyLists.none(view.from) : view.input.read(view.from)) {
      return view.render(table);
    }
  }

  private Element render(KeyTable table) {
    ForecastAssumptions assumptions = ForecastAssumptions.given(scheme, from);
    GrowthReport growth =
        GrowthFindings.report(GrowthFacts.of(table, assumptions, to, crossed), List.of());
    List<Finding> findings = new ArrayList<>();
    Element article = el("article", verdict(growth));
    if (growth.keys() > 0) {
      SkewReport skew = SkewFindings.report(SkewFacts.of(table, assumptions, List.of()));
      findings.addAll(skew.findings());
      // What the reader skipped changes every figure, so it is told first.
      findings.removeAll(table.source().notes());
      input
          .notes(table, skew.hotKeys().stream().map(SkewReport.HotKey::key).toList())
          .forEach(note -> article.add(el("p.notice", note)));
      article.add(GrowthHtml.figures(growth), keys(table, growth));
    }
    growth.findings().stream()
        .filter(f -> GROWTH_FINDINGS.contains(f.code()))
        .forEach(findings::add);
    return article.add(
        growth.matrix().isEmpty() ? null : heatMap(growth),
        Blocks.findings("Worth knowing", findings),
        commands(growth.keys() > 0));
  }

  private Element verdict(GrowthReport growth) {
    return Blocks.verdict(
        Tone.PLAIN,
        to < from ? "Shrink" : "Grow",
        growth.keys() == 0
            ? growth.summary()
            : "%s of %s %s"
                .formatted(
                    number(growth.movedKeys()),
                    number(growth.keys()),
                    growth.movedKeys() == 1 ? "moves" : "move"),
        GrowthHtml.change(growth));
  }

  /** The explanation comes last in this group, so that it can stick while the keys scroll by. */
  private Element keys(KeyTable table, GrowthReport growth) {
    boolean drawsAll =
        growth.keys() <= MOST_KEYS_DRAWN && Math.max(from, to) <= MOST_PARTITIONS_DRAWN;
    List<Chip> chips = chips(table, drawsAll ? MOST_KEYS_DRAWN : KEYS_IN_A_SUMMARY);
    Element group =
        el("div.stack", rival == null ? null : comparison(table, growth.keys(), chips, rival));
    if (drawsAll) {
      group.add(
          Blocks.beside(
              Board.card(
                  "Now",
                  "Keys that will move are marked from→to.",
                  growth.before(),
                  chips,
                  Chip::from),
              Board.card(
                  "After",
                  "The line across each load bar marks the ideal.",
                  growth.after(),
                  chips,
                  Chip::to)));
    } else {
      group.add(
          Blocks.beside(
              GrowthHtml.load("Now", growth.before()), GrowthHtml.load("After", growth.after())),
          Blocks.card(
              chips.size() < growth.keys()
                  ? chips.size() + " of the keys, those with most records"
                  : "The keys",
              "There are too many keys or partitions to draw each in its place. The figures count"
                  + " every key.",
              el("div.chips", chips.stream().map(chip -> chip.draw("listed")))));
    }
    Chip chosen = chips.stream().filter(Chip::chosen).findFirst().orElse(null);
    return group.add(
        Explanation.card(
            chosen != null
                ? chosen
                : chips.stream().filter(Chip::moves).findFirst().orElse(chips.get(0)),
            rival == null ? List.of(scheme) : List.of(scheme, rival),
            from,
            to));
  }

  /** Returns the busiest keys, in the order of their bytes. */
  private List<Chip> chips(KeyTable table, int limit) {
    TopKeys busiest = new TopKeys(limit);
    table.visit(key -> busiest.offer(key, 0));
    List<Top> kept = busiest.items().stream().sorted(Comparator.comparing(Top::key)).toList();
    Integer chosen = form.index("key", kept.size());
    List<Chip> chips = new ArrayList<>();
    for (int index = 0; index < kept.size(); index++) {
      Key key = kept.get(index).key();
      chips.add(
          new Chip(
              index,
              key,
              input.label(key),
              kept.get(index).records(),
              scheme.partition(key.bytes(), from),
              scheme.partition(key.bytes(), to),
              chosen != null && chosen == index));
    }
    return chips;
  }

  private Element comparison(KeyTable table, long keys, List<Chip> chips, Scheme other) {
    Element listed = el("div.chips");
    for (Chip chip : chips) {
      int there = other.partition(chip.key().bytes(), from);
      if (there != chip.from()) {
        String mine = Explanation.place(chip.from());
        String theirs = Explanation.place(there);
        listed.add(chip.draw("differs", mine + "≠" + theirs, "on " + mine + " against " + theirs));
      }
    }
    Finding advice = AgreementAdvice.of(List.of(client, form.text("compare")));
    return Blocks.card(
            "%s and %s disagree on %s of %s"
                .formatted(
                    client,
                    form.text("compare"),
                    number(Disagreement.keys(table, scheme, other, from)),
                    count(keys, "key")),
            "That is at %s; at %s they disagree on %s. If both write the topic, each such key is split."
                .formatted(
                    count(from, "partition"),
                    number(to),
                    number(Disagreement.keys(table, scheme, other, to))),
            listed,
            advice == null ? null : Blocks.findings("To make them agree", List.of(advice)))
        .with("id", "comparison");
  }

  private static Element heatMap(GrowthReport growth) {
    return HeatMap.card(
        growth,
        (pair, figure) ->
            Controls.button(
                    "cell",
                    "heat-" + pair.from() + "-" + pair.to(),
                    Map.of("partitions", pair.from(), "to", pair.to()),
                    figure)
                .with(
                    "aria-label",
                    "From %d to %d: %s move".formatted(pair.from(), pair.to(), figure)));
  }

  private Element commands(boolean hasKeys) {
    String source = (hasKeys ? input.flags() : "") + " -n " + from;
    String named = scheme.equals(Schemes.MURMUR2) ? "" : " --scheme " + Words.shellWord(client);
    String matrix = crossed.stream().map(String::valueOf).collect(Collectors.joining(","));
    List<String> lines = new ArrayList<>();
    lines.add(
        "kpart grow"
            + source
            + " --to "
            + to
            + named
            + (crossed.size() > 1 ? " --matrix " + matrix : ""));
    if (hasKeys) {
      lines.add("kpart skew" + source + named);
      lines.add(
          "kpart locate"
              + source
              + (rival == null
                  ? named + " --explain"
                  : " --scheme " + Words.shellWord(client + "," + form.text("compare"))));
    }
    return Controls.commands(hasKeys ? "With the keys saved in a file." : null, lines);
  }
}

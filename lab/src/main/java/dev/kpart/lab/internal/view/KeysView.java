package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Checks.MAX_PARTITIONS;
import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Blocks.Tone;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.formats.internal.html.GrowthHtml;
import dev.kpart.formats.internal.html.HeatMap;
import dev.kpart.internal.Words;
import dev.kpart.internal.forecast.Counts;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.KeyLists;
import dev.kpart.internal.grow.GrowthFacts;
import dev.kpart.internal.grow.GrowthFindings;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.skew.SkewFindings;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.SkewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keys in their partitions, before and after growing. */
public final class KeysView {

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
    int skewedAt = from;
    if (growth.keys() > 0) {
      SkewReport skew = skew(table);
      skewedAt = skew.partitions();
      findings.addAll(skew.findings());
      // What the reader skipped changes every figure, so it is told first.
      findings.removeAll(table.source().notes());
      input
          .notes(table, skew.hotKeys().stream().map(SkewReport.HotKey::key).toList())
          .forEach(note -> article.add(el("p.notice", note)));
      if (skew.cause() != SkewReport.Cause.EVEN) {
        article.add(
            Blocks.findings("The load is uneven at " + count(skewedAt, "partition"), findings));
        findings.clear();
      }
      article.add(
          GrowthHtml.figures(growth), new DrawnKeys(form, input, table, growth).render(rival));
    }
    growth.findings().stream()
        .filter(f -> GROWTH_FINDINGS.contains(f.code()))
        .forEach(findings::add);
    return article.add(
        growth.matrix().isEmpty() ? null : heatMap(growth),
        Blocks.findings("Worth knowing", findings),
        commands(growth.keys() > 0, skewedAt));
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

  /** One partition is never skewed, so a hot key may show only at the other count. */
  private SkewReport skew(KeyTable table) {
    SkewReport now = skewAt(table, from);
    if (now.cause() != SkewReport.Cause.EVEN) {
      return now;
    }
    SkewReport after = skewAt(table, to);
    return after.cause() != SkewReport.Cause.EVEN ? after : now;
  }

  private SkewReport skewAt(KeyTable table, int partitions) {
    return SkewFindings.report(
        SkewFacts.of(table, ForecastAssumptions.given(scheme, partitions), List.of()),
        key -> key.decodedAs(input.label(key).text()));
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

  private Element commands(boolean hasKeys, int skewedAt) {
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
      lines.add("kpart skew" + input.flags() + " -n " + skewedAt + named);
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

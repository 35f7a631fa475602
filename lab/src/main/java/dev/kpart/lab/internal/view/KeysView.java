package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Checks.MAX_PARTITIONS;
import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.formats.internal.html.HeatMap;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.forecast.Counts;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.KeyLists;
import dev.kpart.internal.grow.GrowCode;
import dev.kpart.internal.grow.GrowthFacts;
import dev.kpart.internal.grow.GrowthFindings;
import dev.kpart.internal.grow.GrowthLayout;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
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
  private static final Set<String> GROWTH_FINDINGS =
      Set.of(GrowCode.CANNOT_SHRINK.code(), GrowCode.CHEAPER_COUNT.code());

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

  public static ViewDrawer drawer(Form form) {
    return new ViewDrawer(
        KeyInput.command("skew", form).with(Flag.PARTITIONS, form.digits("partitions")),
        null,
        Map.of(
            Flag.PARTITIONS,
            "Partitions now",
            Flag.TO,
            "After growing",
            Flag.SCHEME,
            "Client",
            Flag.KEY_TYPE,
            "Key type",
            Flag.KEY_SCHEMA,
            "Avro schema",
            Flag.SCHEMA_ID,
            "Schema id",
            Flag.WEIGHT_COLUMN,
            "Lines are key,records"),
        Map.of(Flag.INPUT_FORMAT.add("keys"), "untick \"Lines are key,records\""));
  }

  private Element render(KeyTable table) {
    ForecastAssumptions assumptions = ForecastAssumptions.given(scheme, from);
    GrowthReport growth =
        GrowthFindings.report(GrowthFacts.of(table, assumptions, to, crossed), List.of());
    ViewDrawer drawer = drawer(form);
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
            drawer.findings("The load is uneven at " + count(skewedAt, "partition"), findings));
        findings.clear();
      }
      article.add(
          drawer.draw(GrowthLayout.figures(growth, new Layout())).children(),
          new DrawnKeys(form, input, table, growth).render(rival));
    }
    growth.findings().stream()
        .filter(f -> GROWTH_FINDINGS.contains(f.code()))
        .forEach(findings::add);
    return article.add(
        growth.matrix().isEmpty() ? null : heatMap(growth),
        drawer.findings("Worth knowing", findings),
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
        "from %s to %s under %s".formatted(number(from), count(to, "partition"), growth.scheme()));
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
    String named = scheme.equals(Schemes.MURMUR2) ? null : client;
    String matrix = crossed.stream().map(String::valueOf).collect(Collectors.joining(","));
    List<NextStep.RunCommand> lines = new ArrayList<>();
    lines.add(
        (hasKeys ? KeyInput.command("grow", form) : NextStep.run("grow"))
            .with(Flag.PARTITIONS, from)
            .with(Flag.TO, to)
            .withAny(Flag.SCHEME, named)
            .withAny(Flag.MATRIX, crossed.size() > 1 ? matrix : null));
    if (hasKeys) {
      lines.add(
          KeyInput.command("skew", form)
              .with(Flag.PARTITIONS, skewedAt)
              .withAny(Flag.SCHEME, named));
      NextStep.RunCommand locate = KeyInput.command("locate", form).with(Flag.PARTITIONS, from);
      lines.add(
          rival == null
              ? locate.withAny(Flag.SCHEME, named).with(Flag.EXPLAIN)
              : locate.with(Flag.SCHEME, client + "," + form.text("compare")));
    }
    return Controls.commands(
        hasKeys ? "With the keys saved in a file." : null,
        lines.stream().map(Object::toString).toList());
  }
}

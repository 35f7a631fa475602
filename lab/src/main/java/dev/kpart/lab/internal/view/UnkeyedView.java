package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;
import static dev.kpart.internal.Words.percent;

import dev.kpart.Finding;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Charts;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
import dev.kpart.plan.UnkeyedModel;
import dev.kpart.plan.UnkeyedReport;
import dev.kpart.plan.UnkeyedReport.Run;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where each generation of producer sends the same records when they have no key. */
public final class UnkeyedView {
  private static final int MOST_RECORDS = 1_000_000;
  private static final int MOST_BYTES = 100_000_000;
  private static final int MOST_RUNS_DRAWN = 240;
  private static final int MOST_LANES_NAMED = 12;
  private static final Map<String, String> TITLES =
      Map.of(
          "java", "Java 3.3 and later",
          "java-2.4", "Java 2.4 to 3.2",
          "java-2.3", "Java 2.3 and earlier",
          "librdkafka", "kcat and Confluent's clients",
          "roundrobin", "Java with RoundRobinPartitioner");

  private final int partitions;
  private final int records;
  private final int size;
  private final int seed;
  private final @Nullable Integer batch;
  private final @Nullable Integer linger;
  private final @Nullable Double rate;

  private UnkeyedView(Form form) {
    partitions = form.integer("partitions", 1, Checks.MAX_PARTITIONS);
    records = form.integer("records", 1, MOST_RECORDS);
    size = form.integer("size", 0, MOST_BYTES);
    batch = form.optionalInteger("batch", 0, MOST_BYTES);
    linger = form.optionalInteger("linger", 0, 900_000);
    seed = form.integer("seed", 0, Integer.MAX_VALUE);
    rate = form.optionalRate("rate");
  }

  public static Element render(Form form) {
    UnkeyedView view = new UnkeyedView(form);
    List<UnkeyedReport> reports = UnkeyedModel.producers().stream().map(view::run).toList();
    ViewDrawer drawer = drawer(form);
    UnkeyedReport today = reports.get(0);
    return el(
        "article",
        Blocks.verdict(
            Tone.PLAIN,
            "No key",
            today.runs() == 1
                ? "Today's Java producer sends all " + number(today.records()) + " to one partition"
                : "Today's Java producer stays on a partition for about "
                    + count(today.medianRun(), "record"),
            "%s of %s over %s, %s"
                .formatted(
                    count(view.records, "record"),
                    count(view.size, "byte"),
                    count(view.partitions, "partition"),
                    view.rate == null ? "in one burst" : form.text("rate") + " a second")),
        reports.stream().map(report -> card(report, drawer)),
        drawer.command("For another producer, add " + Flag.PRODUCER + " and its name to it."));
  }

  private UnkeyedReport run(String producer) {
    UnkeyedModel model =
        UnkeyedModel.of(partitions, records, size)
            .producer(producer)
            .seed(seed)
            .timelineLimit(MOST_RUNS_DRAWN);
    if (batch != null) {
      model.batchSize(batch);
    }
    if (linger != null) {
      model.lingerMs(linger);
    }
    if (rate != null) {
      Form.blame("rate", () -> model.rate(rate));
    }
    return model.run();
  }

  private static Element card(UnkeyedReport report, ViewDrawer drawer) {
    String producer = report.producer();
    List<Finding> further = report.findings().subList(1, report.findings().size());
    List<Finding> fixable =
        further.stream()
            .filter(f -> f.fix() != null || f.severity() != Finding.Severity.INFO)
            .toList();
    Layout listed = new Layout();
    fixable.forEach(listed::finding);
    List<Finding> remarks = further.stream().filter(f -> !fixable.contains(f)).toList();
    return el(
            "section.card",
            el(
                "div.heading",
                el("h3", TITLES.getOrDefault(producer, producer), " ", el("code.muted", producer)),
                el(
                    "dl.facts",
                    fact("median run", number(report.medianRun())),
                    fact("batches", number(report.batches())),
                    fact("busiest", percent(report.busiestShare())),
                    fact("empty", number(report.emptyPartitions().size())))),
            timeline(report),
            el("p.caption", drawer.message(report.findings().get(0))),
            drawer.content(listed),
            remarks.isEmpty()
                ? null
                : el(
                    "details.caption",
                    el("summary", "More on this run"),
                    remarks.stream().map(note -> el("p", drawer.message(note)))))
        .with("id", "producer-" + producer);
  }

  private static Element fact(String name, String value) {
    return el("div", el("dt", name), el("dd", value));
  }

  /** A lane for each partition, with the records from left to right in the order they were sent. */
  private static Element timeline(UnkeyedReport report) {
    Run last = report.timeline().get(report.timeline().size() - 1);
    long drawn = last.firstRecord() + last.records();
    boolean named = report.partitions() <= MOST_LANES_NAMED;
    // With many lanes, a run is drawn taller than its own so that it shows.
    double height = Math.max(0.7, report.partitions() / 40.0);
    StringBuilder runs = new StringBuilder();
    for (Run run : report.timeline()) {
      runs.append(
          Charts.box(
              (double) run.firstRecord(),
              run.partition() + 0.5 - height / 2,
              (double) run.records(),
              height));
    }
    StringBuilder lanes = new StringBuilder();
    for (int p = 0; named && p < report.partitions(); p++) {
      lanes.append(Charts.box(0, p + 0.15, (double) drawn, 0.7));
    }
    IntStream labelled =
        named ? IntStream.range(0, report.partitions()) : IntStream.of(0, report.partitions() - 1);
    String description = count(report.runs(), "run") + " of records on one partition";
    return el(
        named ? "figure.timeline" : "figure.timeline.dense",
        el("div.lanes", labelled.mapToObj(Charts::partition)),
        el(
            "div.plot",
            Charts.plot("runs", drawn, report.partitions(), description)
                .add(el("path.lane").with("d", lanes), el("path.over").with("d", runs))),
        named
            ? el(
                "div.lanes.totals",
                report.load().stream().map(load -> el("span", number(load.records()))))
            : el("div"),
        Charts.axis(
            "first record",
            drawn < report.records()
                ? "record " + number(drawn) + " of " + number(report.records()) + " (zoomed in)"
                : "record " + number(drawn)));
  }

  public static ViewDrawer drawer(Form form) {
    return new ViewDrawer(
        NextStep.run("unkeyed")
            .with(Flag.PARTITIONS, form.digits("partitions"))
            .with(Flag.RECORDS, form.digits("records"))
            .with(Flag.RECORD_SIZE, form.digits("size"))
            .withAny(Flag.BATCH_SIZE, form.digits("batch"))
            .withAny(Flag.LINGER_MS, form.digits("linger"))
            .withAny(Flag.RATE, form.digits("rate"))
            .withAny(Flag.SEED, form.text("seed").equals("1") ? null : form.digits("seed")),
        Map.of(
            Flag.PARTITIONS,
            "Partitions",
            Flag.RECORDS,
            "Records",
            Flag.RECORD_SIZE,
            "Bytes each",
            Flag.RATE,
            "Records a second",
            Flag.BATCH_SIZE,
            "batch.size",
            Flag.LINGER_MS,
            "linger.ms",
            Flag.SEED,
            "Seed"));
  }
}

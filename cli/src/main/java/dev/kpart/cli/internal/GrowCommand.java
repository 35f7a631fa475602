package dev.kpart.cli.internal;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.capacity.MeteredTopic;
import dev.kpart.cluster.internal.grow.GrowthChecks;
import dev.kpart.cluster.internal.grow.GrowthRequest;
import dev.kpart.cluster.internal.grow.InPlaceGrowth;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.formats.internal.csv.KeysCsv;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.Times;
import dev.kpart.internal.capacity.ConsumerRate;
import dev.kpart.internal.capacity.Recommendation;
import dev.kpart.internal.forecast.Counts;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.KeyLists;
import dev.kpart.internal.grow.GrowthContext;
import dev.kpart.internal.grow.GrowthFacts;
import dev.kpart.internal.grow.GrowthFindings;
import dev.kpart.internal.grow.GrowthFindings.Advised;
import dev.kpart.internal.grow.GrowthLayout;
import dev.kpart.internal.grow.GrowthOutcome;
import dev.kpart.internal.grow.HandoverReadiness;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.plan.GrowthReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "grow",
    description = {
      "Show what more partitions would move, and add them safely.",
      "On a topic it also checks compaction, groups, joins and producers. With -n alone it gives"
          + " the expected share. Only --execute changes anything: it waits until the producers"
          + " have stopped, or holds those with the handover plug-in, and adds the partitions once"
          + " the groups have caught up."
    },
    footer = {
      "  kpart grow -b localhost:9092 -t orders --to 24",
      "  kpart grow -b localhost:9092 -t orders --to 24 --execute",
      "  kpart grow -i keys.txt -n 3 --to 6 --matrix 3,4,6,8,12 --keys-out moved.csv",
      "  kpart grow -b localhost:9092 -t orders --consumer-rate 500",
      "  kpart grow -n 12 --to 16"
    })
@Needs(
    flags = {"--wait", "--settle", "--joined", "--gone"},
    anyOf = "--execute")
final class GrowCommand implements Callable<Integer> {

  @ParentCommand private Kpart kpart;

  @Spec private CommandSpec spec;

  @Option(
      names = "--to",
      paramLabel = "M",
      description =
          "The new count (default: the recommended one, or with --to-scheme the present).")
  private @Nullable Integer givenCount;

  @Mixin private RateOptions rate;

  private int to;

  @Mixin private ForecastOptions forecast;
  @Mixin private WriteOptions write;

  @Option(
      names = "--wait",
      paramLabel = "TIME",
      description = "How long --execute waits for the clients to be ready (default: 2m).")
  private String wait = "2m";

  @Option(
      names = "--to-scheme",
      paramLabel = "NAME",
      description = "Also move the keys to this scheme, in producers with the handover plug-in.")
  private @Nullable String toScheme;

  @Option(
      names = "--joined",
      split = ",",
      paramLabel = "TOPIC",
      description = "Change these topics too, in the same handover.")
  private List<String> joined = new ArrayList<>();

  @Option(
      names = "--max-hold",
      paramLabel = "TIME",
      description = "For how long a handover may hold sends (default: 10s).")
  private String maxHold = HandoverReadiness.USUAL_HOLD.toSeconds() + "s";

  @Option(
      names = "--gone",
      split = ",",
      paramLabel = "ID",
      description = "Do not wait for these silent producers, whose processes have ended.")
  private List<Long> gone = new ArrayList<>();

  @Option(
      names = "--matrix",
      split = ",",
      paramLabel = "N",
      description = "Also count the keys moved between every pair of these counts.")
  private List<Integer> crossed = new ArrayList<>();

  @Option(names = "--keys-out", paramLabel = "FILE", description = "Write the moved keys as CSV.")
  private @Nullable Path keysOut;

  @Mixin private HtmlOption html;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    if (rate.isGiven() && (write.execute() || forecast.source.topic() == null)) {
      throw new BadInputException(
          write.execute()
              ? "Added partitions stay for good. Read the recommendation first, and then give"
                  + " --execute with --to alone."
              : "A recommendation needs a live topic's peak; name it with -b HOST:PORT -t TOPIC.");
    }
    if (givenCount != null) {
      to = Checks.analysablePartitionCount(givenCount);
    } else if (toScheme != null && !rate.isGiven() && forecast.source.topic() != null) {
      try (Connection connection = forecast.source.connect(kpart.terminal())) {
        to = connection.describe(forecast.source.topic()).partitions();
      }
    } else if (!rate.isGiven()) {
      throw new BadInputException(
          "Give the new count with --to, or --consumer-rate or --group to have one recommended.");
    }
    if (Counts.checked(crossed).size() == 1) {
      throw new BadInputException("--matrix needs two or more counts, such as 6,12,24.");
    }
    // So that a typo does not wait for the cluster.
    forecast.scheme();
    OutputFile.check(keysOut, forecast.source.input.file());
    html.check(forecast.source.input.file(), keysOut);
    Duration patience = Times.duration("--wait", wait, "0s", "24h");
    Duration settle = write.givenSettle();
    Duration hold =
        Times.duration(
            "--max-hold", maxHold, "1s", HandoverReadiness.LONGEST_HOLD.toSeconds() + "s");
    Scheme target = toScheme == null ? null : Schemes.named(toScheme);
    if (!write.execute()) {
      plan(hold);
      return ExitCode.OK;
    }
    String topic = forecast.source.topic();
    if (topic == null) {
      throw new BadInputException(
          "--execute grows a live topic; name it with -b HOST:PORT -t TOPIC.");
    }
    List<String> topics = Stream.concat(Stream.of(topic), joined.stream()).distinct().toList();
    try (Connection connection = forecast.source.connect(kpart.terminal())) {
      GrowthContext context = context(connection, null, null);
      return execute(
          connection,
          new GrowthRequest(topics, to, target, patience, settle, hold, Set.copyOf(gone), context));
    }
  }

  private void plan(Duration hold) {
    SourceOptions source = forecast.source;
    String topic = source.topic();
    if (topic == null) {
      try (KeyTable table = source.isGiven() ? source.read(kpart.terminal()) : noKeys()) {
        printPlan(table, List.of(), GrowthContext.NONE);
      }
      return;
    }
    try (Connection connection = source.connect(kpart.terminal())) {
      List<Finding> checks = new ArrayList<>(GrowthChecks.run(connection, topic));
      Duration held = InPlaceGrowth.forecastHandover(connection, topic, hold, checks);
      TopicScan scan = source.scan(kpart.terminal(), connection);
      if (!rate.isGiven()) {
        try (KeyTable table = scan.read(topic)) {
          printPlan(table, checks, context(connection, null, held));
        }
        return;
      }
      ConsumerRate speed = rate.of(connection, topic, kpart.terminal());
      try (MeteredTopic read = MeteredTopic.read(connection, scan, topic, null)) {
        Recommendation best =
            Recommendation.of(read.table(), assumptions(read.table()), read.traffic(), speed);
        to = givenCount != null ? givenCount : best.count();
        printPlan(read.table(), checks, context(connection, best, held));
      }
    }
  }

  private void printPlan(KeyTable table, List<Finding> checks, GrowthContext context) {
    print(GrowthFindings.advise(facts(table), checks, null, context), GrowthLayout::of);
  }

  private int execute(Connection connection, GrowthRequest request) {
    SourceOptions source = forecast.source;
    Terminal terminal = kpart.terminal();
    String topic = request.topics().get(0);
    try (InPlaceGrowth growth =
        new InPlaceGrowth(connection, request, new StepLog(terminal.err()))) {
      List<Finding> checks = GrowthChecks.run(connection, topic, request.topics());
      TopicScan scan = source.scan(terminal, connection);
      GrowthFacts facts;
      try (KeyTable table =
          (source.range.isGiven() || keysOut != null ? scan : scan.range(growth.rangeForFigures()))
              .read(topic)) {
        facts = facts(table);
      }
      GrowthOutcome outcome = growth.run(facts.assumptions());
      Advised grown = GrowthFindings.advise(facts, checks, outcome, request.context());
      print(grown, GrowthLayout::ofOutcome);
      if (format.format() == FormatOption.Format.CSV) {
        outcome.findings().forEach(terminal::warn);
      }
      return grown.report().verdict() == GrowthReport.Verdict.AT_RISK
          ? ExitCode.PROBLEMS
          : ExitCode.OK;
    }
  }

  /** Also writes --keys-out. */
  private GrowthFacts facts(KeyTable table) {
    ForecastAssumptions assumptions = assumptions(table);
    Scheme target = toScheme == null ? assumptions.scheme() : Schemes.named(toScheme);
    GrowthFacts facts = GrowthFacts.of(table, assumptions, to, target, crossed);
    if (keysOut != null) {
      OutputFile.write(
          keysOut,
          out -> facts.eachMovedKey(table, KeysCsv.moved(out, table.codecs().hasSchemas())));
    }
    return facts;
  }

  private ForecastAssumptions assumptions(KeyTable table) {
    return forecast.assumptions(table, forecast.scheme());
  }

  private GrowthContext context(
      Connection connection, @Nullable Recommendation best, @Nullable Duration held) {
    return new GrowthContext(
        connection.bootstrapServers(),
        forecast.source.cluster.flags(TypedFlags.of(spec), connection),
        best,
        held);
  }

  private void print(Advised growth, Function<Advised, Layout> text) {
    ClusterStamp stamp = forecast.source.cluster.stamp();
    format.print(
        kpart.terminal(), stamp, growth.report(), report -> text.apply(growth), ReportCsv::write);
    html.write("grow", stamp, () -> GrowthLayout.of(growth));
  }

  private KeyTable noKeys() {
    Integer from = forecast.source.partitions();
    if (from == null) {
      throw new BadInputException(
          "Name a topic with -b HOST:PORT -t TOPIC, a file with -i FILE, or just the count now"
              + " with -n.");
    }
    if (keysOut != null) {
      throw new BadInputException("--keys-out needs keys; name a topic with -t or a file with -i.");
    }
    return KeyLists.none(from);
  }
}

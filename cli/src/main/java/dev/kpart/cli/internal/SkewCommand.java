package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Schemes;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.capacity.MeteredTopic;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.formats.internal.describe.PastedFigures;
import dev.kpart.formats.internal.input.Input;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.capacity.FiguresLayout;
import dev.kpart.internal.capacity.FiguresReport;
import dev.kpart.internal.forecast.Counts;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.skew.KeyComparison;
import dev.kpart.internal.skew.KeyFromField;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.skew.SkewFindings;
import dev.kpart.internal.skew.SkewLayout;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.plan.SkewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "skew",
    description = {
      "Show how evenly records fall, why, and what would help.",
      "A topic or dump shows where records are; a key list, where they would go. Several"
          + " --key-column flags compare candidate keys."
    },
    footer = {
      "  kpart skew -b localhost:9092 -t orders --since 1h",
      "  kpart skew -i keys.txt -n 12 --try 16,24,96",
      "  kpart skew -t orders --key-from value:/customer",
      "  kafka-get-offsets --bootstrap-server b:9092 --topic t | kpart skew -i -",
      "  kpart skew -i orders.csv -n 12 --key-column tenant --key-column order_id"
    })
final class SkewCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Mixin private ForecastOptions forecast;

  @Option(
      names = "--try",
      split = ",",
      paramLabel = "N",
      description = "Other partition counts to try (default: up to eight times the count).")
  private List<Integer> tried = new ArrayList<>();

  @Option(
      names = "--key-from",
      paramLabel = "FIELD",
      description =
          "Show the load if header:NAME, value:/json/pointer or key:/json/pointer were the key.")
  private @Nullable String keyFrom;

  @Mixin private HtmlOption html;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    tried = Counts.checked(tried);
    SourceOptions source = forecast.source;
    if (source.range.range().sample() != null) {
      throw new BadInputException(
          "--sample takes as many records from each partition, which hides skew; use --since.");
    }
    html.check(source.input.file(), null);
    if (source.input.isGiven() && keyFrom == null && source.input.keyColumns().size() <= 1) {
      // It is printed once the file is closed, which ends the display of progress.
      source.readFile(kpart.terminal(), this::ofFile).run();
      return ExitCode.OK;
    }
    source.requireGiven();
    String topic = source.topic();
    if (keyFrom != null) {
      print(keyedBy(topic, source.field(keyFrom)));
    } else if (topic != null) {
      try (MeteredTopic read = read(topic, null)) {
        print(read.traffic().addTo(asKeyed(read.table())));
      }
    } else {
      KeyComparison comparison = compare(source);
      html.write("skew", source.cluster.stamp(), () -> SkewLayout.of(comparison));
      format.print(kpart.terminal(), comparison, SkewLayout::of, ReportCsv::write);
    }
    return ExitCode.OK;
  }

  private void print(SkewReport report) {
    ClusterStamp stamp = forecast.source.cluster.stamp();
    html.write("skew", stamp, () -> SkewLayout.of(report));
    format.print(kpart.terminal(), stamp, report, SkewLayout::of, ReportCsv::write);
  }

  /** Reads a tool's figures or else keys, and returns what prints the report. */
  private Runnable ofFile(Input input) {
    SourceOptions source = forecast.source;
    PastedFigures.Sniffed sniffed = PastedFigures.sniff(input, source.partitions() != null);
    if (sniffed.figures() == null) {
      if (source.topicInFile() != null) {
        throw new BadInputException(
            input.name()
                + " has no offsets or sizes to choose from. Give either a topic (-t) or a file"
                + " (-i), not both.");
      }
      try (KeyTable table = sniffed.again().table(source.partitions(), source.options())) {
        SkewReport report = asKeyed(table);
        return () -> print(report);
      }
    }
    if (forecast.scheme() != null || !tried.isEmpty()) {
      throw new BadInputException(
          "Offsets and sizes have no keys to place; leave out --scheme and --try.");
    }
    FiguresReport report = sniffed.figures().report(source.topicInFile(), source.partitions());
    return () -> {
      html.write("skew", null, () -> FiguresLayout.of(report));
      format.print(kpart.terminal(), report, FiguresLayout::of, ReportCsv::write);
    };
  }

  private MeteredTopic read(String topic, @Nullable Supplier<RecordVisitor> also) {
    try (Connection connection = forecast.source.connect(kpart.terminal())) {
      return MeteredTopic.read(
          connection, forecast.source.scan(kpart.terminal(), connection), topic, also);
    }
  }

  private SkewReport asKeyed(KeyTable table) {
    return SkewFindings.report(
        SkewFacts.of(table, forecast.assumptions(table, forecast.scheme()), tried));
  }

  /** Today's keys are read too, since they show which scheme would place the new ones. */
  private SkewReport keyedBy(@Nullable String topic, RecordField field) {
    SourceOptions source = forecast.source;
    try (KeyFromField keyed = new KeyFromField(field, source.options())) {
      MeteredTopic live = topic == null ? null : read(topic, keyed::newVisitor);
      try (KeyTable today =
          live != null
              ? live.table()
              : source.readFile(
                  kpart.terminal(),
                  in ->
                      in.table(source.partitions(), source.options(), field, keyed::newVisitor))) {
        SkewReport report =
            SkewFindings.report(
                keyed.skew(
                    today.source(),
                    forecast.assumptions(today, forecast.scheme()),
                    tried,
                    FieldFindings.ofKeyFrom(field, keyed.records(), keyed.without())));
        return live == null ? report : live.traffic().addTo(report);
      }
    }
  }

  private KeyComparison compare(SourceOptions source) {
    Integer partitions = source.partitions();
    if (partitions == null) {
      throw new BadInputException("Give the partition count with -n to compare key columns.");
    }
    List<KeyTable> tables =
        source.readFile(kpart.terminal(), in -> in.tables(partitions, source.options()));
    try {
      // Every placement is computed: where the file says that a record is depends on today's key.
      ForecastAssumptions assumptions =
          ForecastAssumptions.given(
              requireNonNullElse(forecast.scheme(), Schemes.MURMUR2), partitions);
      return KeyComparison.of(
          source.input.keyColumns(),
          tables.stream().map(table -> SkewFacts.of(table, assumptions, tried)).toList());
    } finally {
      tables.forEach(KeyTable::close);
    }
  }
}

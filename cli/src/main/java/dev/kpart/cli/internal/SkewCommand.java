package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.formats.internal.csv.SkewCsv;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.forecast.Counts;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.RecordField;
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
    Scheme scheme = forecast.scheme();
    List<Integer> counts = Counts.checked(tried);
    SourceOptions source = forecast.source;
    source.requireGiven();
    if (source.range.range().sample() != null) {
      throw new BadInputException(
          "--sample takes as many records from each partition, which hides skew; use --since.");
    }
    html.check(source.input.file(), null);
    if (source.input.keyColumns().size() > 1 && keyFrom == null) {
      KeyComparison comparison = compare(source, scheme, counts);
      html.write("skew", source.cluster.stamp(), () -> SkewLayout.of(comparison));
      format.print(kpart.terminal(), comparison, SkewLayout::of, SkewCsv::write);
      return ExitCode.OK;
    }
    SkewReport report =
        SkewFindings.report(
            keyFrom == null
                ? asKeyed(scheme, counts)
                : keyedBy(forecast.source.field(keyFrom), scheme, counts));
    html.write("skew", source.cluster.stamp(), () -> SkewLayout.of(report));
    format.print(kpart.terminal(), source.cluster.stamp(), report, SkewLayout::of, SkewCsv::write);
    return ExitCode.OK;
  }

  private SkewFacts asKeyed(@Nullable Scheme scheme, List<Integer> counts) {
    try (KeyTable table = forecast.source.read(kpart.terminal())) {
      return SkewFacts.of(table, forecast.assumptions(table, scheme), counts);
    }
  }

  /** Today's keys are read too, since they show which scheme would place the new ones. */
  private SkewFacts keyedBy(RecordField field, @Nullable Scheme scheme, List<Integer> counts) {
    try (KeyFromField keyed = new KeyFromField(field, forecast.source.options());
        KeyTable today = forecast.source.read(kpart.terminal(), field, keyed::newVisitor)) {
      return keyed.skew(
          today.source(),
          forecast.assumptions(today, scheme),
          counts,
          FieldFindings.ofKeyFrom(field, keyed.records(), keyed.without()));
    }
  }

  private KeyComparison compare(
      SourceOptions source, @Nullable Scheme scheme, List<Integer> counts) {
    Integer partitions = source.partitions();
    if (partitions == null) {
      throw new BadInputException("Give the partition count with -n to compare key columns.");
    }
    List<KeyTable> tables =
        source.input.tables(kpart.terminal(), source.keys, partitions, source.options());
    try {
      // Every placement is computed: where the file says that a record is depends on today's key.
      ForecastAssumptions assumptions =
          ForecastAssumptions.given(requireNonNullElse(scheme, Schemes.MURMUR2), partitions);
      return KeyComparison.of(
          source.input.keyColumns(),
          tables.stream().map(table -> SkewFacts.of(table, assumptions, counts)).toList());
    } finally {
      tables.forEach(KeyTable::close);
    }
  }
}

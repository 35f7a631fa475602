package dev.kpart.cli.internal;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.grow.GrowthChecks;
import dev.kpart.formats.internal.csv.GrowthCsv;
import dev.kpart.formats.internal.html.GrowthHtml;
import dev.kpart.formats.internal.text.GrowthText;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.findings.GrowthFindings;
import dev.kpart.internal.plan.Counts;
import dev.kpart.internal.plan.ForecastAssumptions;
import dev.kpart.internal.plan.GrowthFacts;
import dev.kpart.internal.plan.KeyLists;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.plan.GrowthReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "grow",
    description = {
      "Show what more partitions would move, and how to add them safely.",
      "On a topic it also checks compaction, groups, joins and producers. It changes nothing. With"
          + " -n alone it gives the expected share."
    },
    footer = {
      "  kpart grow -b localhost:9092 -t orders --to 24",
      "  kpart grow -i keys.txt -n 3 --to 6 --matrix 3,4,6,8,12 --keys-out moved.csv",
      "  kpart grow -n 12 --to 16"
    })
final class GrowCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Option(names = "--to", required = true, paramLabel = "M", description = "The new count.")
  private int to;

  @Mixin private ForecastOptions forecast;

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
    Checks.analysablePartitionCount(to);
    if (Counts.checked(crossed).size() == 1) {
      throw new BadInputException("--matrix needs two or more counts, such as 6,12,24.");
    }
    Scheme scheme = forecast.scheme();
    OutputFile.check(keysOut, forecast.source.input.file());
    html.check(forecast.source.input.file(), keysOut);
    List<Finding> checks = new ArrayList<>();
    try (KeyTable table = read(forecast.source, checks)) {
      ForecastAssumptions assumptions = forecast.assumptions(table, scheme);
      GrowthReport report =
          GrowthFindings.report(GrowthFacts.of(table, assumptions, to, crossed), checks);
      if (keysOut != null) {
        OutputFile.write(
            keysOut,
            out ->
                GrowthFacts.eachMovedKey(
                    table,
                    assumptions,
                    to,
                    GrowthCsv.movedKeys(out, table.codecs().registry() != null)));
      }
      html.write("grow", forecast.source.cluster.stamp(), () -> GrowthHtml.of(report));
      format.print(
          kpart.terminal(),
          forecast.source.cluster.stamp(),
          report,
          GrowthText::print,
          GrowthCsv::write);
    }
    return ExitCode.OK;
  }

  private KeyTable read(SourceOptions source, List<Finding> checks) {
    String topic = source.topic();
    if (topic != null) {
      try (Connection connection = source.connect(kpart.terminal())) {
        checks.addAll(GrowthChecks.run(connection, topic));
        return source.scan(kpart.terminal(), connection).read(topic);
      }
    }
    if (source.isGiven()) {
      return source.read(kpart.terminal());
    }
    Integer from = source.partitions();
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

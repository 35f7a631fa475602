package dev.kpart.cli.internal;

import dev.kpart.audit.Verdict;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.formats.internal.csv.CopartitionCsv;
import dev.kpart.formats.internal.text.CopartitionText;
import dev.kpart.internal.copartition.CopartitionFacts;
import dev.kpart.internal.findings.CopartitionFindings;
import dev.kpart.internal.findings.CopartitionReport;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "copartition",
    description = {
      "Check that two topics put equal keys on equal partitions, as a join needs.",
      "Counts, hashes and key encodings are judged from the data. Exits 1 if they differ."
    },
    footer = "  kpart copartition -b localhost:9092 orders customers")
final class CopartitionCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Parameters(index = "0", paramLabel = "A", description = "One topic.")
  private String first;

  @Parameters(index = "1", paramLabel = "B", description = "The topic that it is joined with.")
  private String second;

  @Mixin private ClusterOptions cluster;
  @Mixin private RangeOptions range;
  @Mixin private ResourceOptions table;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    Terminal terminal = kpart.terminal();
    TableOptions whole = table.options();
    ScanRange part = range.range();
    try (Connection connection = cluster.connect(terminal, table.maxRate())) {
      // A typo in the second name should not cost a read of the first topic.
      connection.describe(second);
      TopicScan scan =
          new TopicScan(connection, whole.withMemory(whole.memoryBytes() / 3 * 2))
              .range(part)
              .progress(terminal.progress());
      try (KeyTable a = scan.read(first);
          KeyTable b = scan.read(second)) {
        CopartitionReport report = CopartitionFindings.report(CopartitionFacts.of(a, b));
        format.print(
            terminal, cluster.stamp(), report, CopartitionText::print, CopartitionCsv::write);
        return report.verdict() == Verdict.PROBLEMS ? ExitCode.PROBLEMS : ExitCode.OK;
      }
    }
  }
}

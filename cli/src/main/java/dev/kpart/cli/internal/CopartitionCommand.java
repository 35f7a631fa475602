package dev.kpart.cli.internal;

import dev.kpart.audit.Verdict;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.copartition.CopartitionFacts;
import dev.kpart.internal.copartition.CopartitionFindings;
import dev.kpart.internal.copartition.CopartitionLayout;
import dev.kpart.internal.copartition.CopartitionReport;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "copartition",
    description = {
      "Check that two topics place equal keys alike, as a join needs.",
      "Counts, hashes and key encodings are judged from the data. Exits 1 if they differ."
    },
    footer = {
      "  kpart copartition -b localhost:9092 orders customers",
      "  kpart copartition -i orders.jsonl -i customers.json -n 12"
    })
@Needs(flags = "-b", anyOf = "A")
final class CopartitionCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Parameters(index = "0", arity = "0..1", paramLabel = "A", description = "One topic.")
  private @Nullable String first;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "B",
      description = "The topic that it is joined with.")
  private @Nullable String second;

  @Option(
      names = {"-i", "--input"},
      paramLabel = "FILE",
      description = "A dump in place of a topic; give it twice. - is standard input.")
  private List<Path> dumps = new ArrayList<>();

  @Option(
      names = {"-n", "--partitions"},
      paramLabel = "N",
      split = ",",
      description = "The partition count of both dumps, or of each in turn.")
  private List<Integer> partitions = new ArrayList<>();

  @Mixin private LayoutOptions layout;
  @Mixin private KeyOptions keys;

  @Mixin private ClusterOptions cluster;
  @Mixin private RangeOptions range;
  @Mixin private ResourceOptions table;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    TableOptions whole = table.options().withCodecs(keys.codecs(cluster));
    TableOptions share = whole.withMemory(whole.memoryBytes() / 3 * 2);
    if (dumps.isEmpty() && first != null && second != null) {
      return compareTopics(first, second, share);
    }
    if (dumps.size() != 2 || first != null) {
      throw new BadInputException(
          "Name two topics with -b HOST:PORT A B, or two dumps with -i A -i B.");
    }
    if (dumps.stream().allMatch(InputOptions::isStandardInput)) {
      throw new BadInputException("Only one of the dumps can be standard input.");
    }
    if (partitions.size() > 2) {
      throw new BadInputException("Give -n one count for both dumps, or one for each.");
    }
    if (range.isGiven() || table.maxRate() != RateLimit.NONE) {
      throw new BadInputException(
          "--since, --until, --sample and --max-rate are for topics; leave them out with -i.");
    }
    try (KeyTable a = dump(0, share);
        KeyTable b = dump(1, share)) {
      return print(a, b);
    }
  }

  private int compareTopics(String one, String other, TableOptions options) {
    layout.requireNone();
    if (!partitions.isEmpty() || (!keys.onlyDecodes() && keys.encoder() != null)) {
      throw new BadInputException(
          "A topic's count and key bytes come from the cluster; -n and --key-type need -i.");
    }
    Terminal terminal = kpart.terminal();
    ScanRange part = range.range();
    try (Connection connection = cluster.connect(terminal, table.maxRate())) {
      // A typo in the second name should not cost a read of the first topic.
      connection.describe(other);
      TopicScan scan = new TopicScan(connection, options).range(part).progress(terminal.progress());
      try (KeyTable a = scan.read(one);
          KeyTable b = scan.read(other)) {
        return print(a, b);
      }
    }
  }

  private KeyTable dump(int index, TableOptions options) {
    Terminal terminal = kpart.terminal();
    Integer count =
        partitions.isEmpty() ? null : partitions.get(Math.min(index, partitions.size() - 1));
    return layout.read(
        dumps.get(index),
        terminal,
        keys,
        terminal.progress(),
        in -> in.asDump().table(count, options));
  }

  private int print(KeyTable a, KeyTable b) {
    CopartitionReport report = CopartitionFindings.report(CopartitionFacts.of(a, b));
    format.print(
        kpart.terminal(), cluster.stamp(), report, CopartitionLayout::of, ReportCsv::write);
    return report.verdict() == Verdict.PROBLEMS ? ExitCode.PROBLEMS : ExitCode.OK;
  }
}

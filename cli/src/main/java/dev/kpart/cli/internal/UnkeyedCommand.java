package dev.kpart.cli.internal;

import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.internal.unkeyed.AllProducers;
import dev.kpart.internal.unkeyed.UnkeyedLayout;
import dev.kpart.plan.UnkeyedModel;
import dev.kpart.plan.UnkeyedReport;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "unkeyed",
    description = "Model where a producer sends records that have no key.",
    footer = {
      "  kpart unkeyed -n 6 --records 30 --record-size 100 --rate 10",
      "  kpart unkeyed -n 6 --records 100000 --record-size 100 --producer all"
    })
final class UnkeyedCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Option(
      names = {"-n", "--partitions"},
      required = true,
      paramLabel = "N",
      description = "The topic's partition count.")
  private int partitions;

  @Option(
      names = "--records",
      paramLabel = "R",
      description = "How many records to send: 100000 by default, at most 100 million.")
  private long records = 100_000;

  @Option(
      names = "--record-size",
      paramLabel = "BYTES",
      description = "The size of each value; default 100.")
  private int recordSize = 100;

  @Option(
      names = "--producer",
      paramLabel = "NAME",
      description =
          "java (3.3 and later; the default), java-2.4, java-2.3, librdkafka, roundrobin, or all to"
              + " compare them.")
  private String producer = "java";

  @Option(
      names = "--rate",
      paramLabel = "PER_SECOND",
      description = "Records a second. Without it they come in one burst.")
  private @Nullable Double rate;

  @Option(
      names = "--batch-size",
      paramLabel = "BYTES",
      description = "batch.size; by default the producer's own.")
  private @Nullable Integer batchSize;

  @Option(
      names = {"--linger-ms", "--linger"},
      paramLabel = "MS",
      description = "linger.ms; by default the producer's own.")
  private @Nullable Integer lingerMs;

  @Option(
      names = "--brokers",
      paramLabel = "N",
      description = "How many brokers lead the partitions; default 1.")
  private int brokers = 1;

  @Option(names = "--seed", paramLabel = "S", description = "Seeds the random draws; default 1.")
  private long seed = 1;

  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    UnkeyedModel model =
        UnkeyedModel.of(partitions, records, recordSize).brokers(brokers).seed(seed);
    if (rate != null) {
      model.rate(rate);
    }
    if (batchSize != null) {
      model.batchSize(batchSize);
    }
    if (lingerMs != null) {
      model.lingerMs(lingerMs);
    }
    if (producer.equalsIgnoreCase("all")) {
      List<UnkeyedReport> reports =
          UnkeyedModel.producers().stream().map(name -> model.producer(name).run()).toList();
      format.print(
          kpart.terminal(), new AllProducers(reports), UnkeyedLayout::compare, ReportCsv::write);
    } else {
      format.print(
          kpart.terminal(), model.producer(producer).run(), UnkeyedLayout::of, ReportCsv::write);
    }
    return ExitCode.OK;
  }
}

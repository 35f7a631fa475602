package dev.kpart.cli.internal;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.repair.Repair;
import dev.kpart.formats.internal.csv.KeysCsv;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.internal.repair.RepairLayout;
import dev.kpart.internal.repair.RepairReport;
import dev.kpart.internal.table.TableOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "repair",
    description = "Stop deleted keys from coming back in a compacted topic.",
    footer = {"  kpart repair -t profiles", "  kpart repair -t profiles --execute"})
final class RepairCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Option(
      names = {"-t", "--topic"},
      required = true,
      paramLabel = "TOPIC",
      description = "The compacted topic.")
  private String topic;

  @Mixin private WriteOptions write;

  @Option(
      names = "--keys-out",
      paramLabel = "FILE",
      description = "Write every repaired, doubtful and re-created key to this CSV file.")
  private @Nullable Path keysOut;

  @Mixin private ClusterOptions cluster;
  @Mixin private RegistryOption registry;
  @Mixin private ResourceOptions table;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    Duration settle = write.givenSettle();
    TableOptions options = table.options().withCodecs(registry.codecs(cluster));
    OutputFile.check(keysOut, null);
    Terminal terminal = kpart.terminal();
    try (Connection connection = cluster.connect(terminal, table.maxRate());
        Repair repair = new Repair(connection, options, write.progress(terminal))) {
      RepairReport report = repair.run(topic, write.execute(), settle);
      format.print(terminal, cluster.stamp(), report, RepairLayout::of, ReportCsv::write);
      if (keysOut != null) {
        OutputFile.write(
            keysOut,
            out ->
                repair.listKeys(
                    KeysCsv.repaired(out, registry.codecs(cluster).registry() != null)));
      }
      return report.recreatedKeys() > 0 ? ExitCode.PROBLEMS : ExitCode.OK;
    }
  }
}

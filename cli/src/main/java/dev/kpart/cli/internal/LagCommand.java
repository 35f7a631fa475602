package dev.kpart.cli.internal;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.lag.ClusterLag;
import dev.kpart.formats.internal.csv.LagCsv;
import dev.kpart.internal.Times;
import dev.kpart.internal.lag.LagLayout;
import dev.kpart.internal.lag.LagReport;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "lag",
    description = "Say why a consumer group is behind, and what would help.",
    footer = {
      "  kpart lag -b localhost:9092 --group billing",
      "  kpart lag --profile prod --group billing --observe 2m"
    })
final class LagCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      required = true,
      description = "The consumer group.")
  private String group = "";

  @Option(
      names = "--observe",
      paramLabel = "TIME",
      description =
          "Watch for this long, from 1s to 1h (default: 11s, and up to 70s if commits are rare).")
  private @Nullable String observe;

  @Mixin private ClusterOptions cluster;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    Duration length = observe == null ? null : Times.duration("--observe", observe, "1s", "1h");
    Terminal terminal = kpart.terminal();
    LagReport report;
    try (Connection connection = cluster.connect(terminal)) {
      report = new ClusterLag(connection, terminal::log).explain(group, length);
    }
    format.print(terminal, cluster.stamp(), report, LagLayout::of, LagCsv::write);
    return report.hasProblems() ? ExitCode.PROBLEMS : ExitCode.OK;
  }
}

package dev.kpart.cli.internal;

import dev.kpart.internal.check.ReadBudget;
import dev.kpart.internal.report.Layout;
import dev.kpart.lab.internal.LabCluster;
import dev.kpart.lab.internal.LabServer;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "lab",
    description = {
      "Explore partitioning in a browser.",
      "Serves a page to this machine alone, until Ctrl-C. With -b or --profile the page can read"
          + " that cluster, and never writes to it."
    },
    footer = {"  kpart lab", "  kpart lab -b localhost:9092", "  kpart lab --port 8123"})
final class LabCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Option(
      names = "--port",
      paramLabel = "P",
      description =
          "The port; 0 takes any free one (default: " + LabServer.USUAL_PORT + " if it is free).")
  private @Nullable Integer port;

  @Mixin private ClusterOptions cluster;
  @Mixin private RegistryOption registry;
  @Mixin private ResourceOptions resources;
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    LabCluster readable = cluster();
    try (LabServer server =
        port == null ? LabServer.start(readable) : LabServer.start(port, readable)) {
      kpart
          .terminal()
          .print(new Layout().line("The lab is at " + server.address() + " (Ctrl-C stops it)."));
      new CountDownLatch(1).await();
    }
    return ExitCode.OK;
  }

  /** The environment's variables alone do not make the page a way into a cluster. */
  private @Nullable LabCluster cluster() {
    String flags = TypedFlags.of(spec).shown(flag -> !flag.equals("--port"));
    if (flags.isEmpty()) {
      return null;
    }
    Terminal terminal = kpart.terminal();
    LabCluster readable =
        new LabCluster(
            () -> cluster.connect(terminal, resources.maxRate()),
            resources.options().withCodecs(registry.codecs(cluster)),
            ReadBudget.BYTES,
            flags);
    // So that a wrong address or login is told here, and not only on the page.
    readable.connector().get().close();
    return readable;
  }
}

package dev.kpart.cli.internal;

import dev.kpart.lab.internal.LabServer;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "lab",
    description = {
      "Explore partitioning in a browser.",
      "Serves a page to this machine alone, until Ctrl-C. It reaches no cluster and no file."
    },
    footer = {"  kpart lab", "  kpart lab --port 8123"})
final class LabCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Option(
      names = "--port",
      paramLabel = "P",
      description =
          "The port; 0 takes any free one (default: " + LabServer.USUAL_PORT + " if it is free).")
  private @Nullable Integer port;

  @Override
  public Integer call() throws InterruptedException {
    try (LabServer server = port == null ? LabServer.start() : LabServer.start(port)) {
      kpart.terminal().page().line("The lab is at " + server.address() + " (Ctrl-C stops it).");
      kpart.terminal().out().flush();
      new CountDownLatch(1).await();
    }
    return ExitCode.OK;
  }
}

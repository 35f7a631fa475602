package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.DemoTopics.COMPACTED;
import static dev.kpart.cli.internal.DemoTopics.GROUP;
import static dev.kpart.cli.internal.DemoTopics.GROWN;
import static dev.kpart.cli.internal.DemoTopics.HEALTHY;
import static dev.kpart.cli.internal.DemoTopics.JOINED;
import static dev.kpart.cli.internal.DemoTopics.MIXED;
import static dev.kpart.cli.internal.DemoTopics.SKEWED;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.codecs.internal.registry.RestRegistry;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.check.ReadBudget;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.lab.internal.LabCluster;
import dev.kpart.lab.internal.LabServer;
import dev.kpart.sandbox.internal.FixedRegistry;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.sandbox.internal.SandboxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "demo",
    description = "Start a throwaway broker, stage four topics, and audit them.",
    footer = {"  kpart demo", "  kpart demo --keep"})
final class DemoCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Option(
      names = "--keep",
      description = "Leave the broker up until Ctrl-C, to try other commands.")
  private boolean keep;

  @Override
  public Integer call() throws InterruptedException {
    Terminal terminal = kpart.terminal();
    terminal.err().println("Starting a Kafka broker on 127.0.0.1 and staging four topics...");
    try (Sandbox sandbox = Sandbox.start();
        FixedRegistry registry =
            new FixedRegistry(DemoTopics.EVOLVED + "-key", DemoTopics.KEY_SCHEMAS)) {
      DemoTopics topics = new DemoTopics(sandbox);
      topics.stageAudited();
      String server = sandbox.bootstrapServers();

      for (String topic :
          List.of(
              HEALTHY,
              MIXED,
              GROWN + " --group " + GROUP,
              DemoTopics.EVOLVED + " -r " + registry.url())) {
        String audit = "audit -t " + topic;
        terminal.print(new Layout().line("$ kpart " + audit));
        int exitCode = Kpart.run(terminal, (audit + " --timeout 1m -b " + server).split(" ", -1));
        if (exitCode > ExitCode.PROBLEMS) {
          return exitCode;
        }
        terminal.print(new Layout().blank());
      }
      if (!keep) {
        terminal.print(
            new Layout()
                .text(
                    "'kpart demo --keep' leaves the broker up with more incidents, to look at in a"
                        + " browser and to try check, find, skew, migrate and repair."));
        return ExitCode.OK;
      }
      topics.stageExercises();
      new DemoTraffic(sandbox, line -> terminal.print(new Layout().text(line))).start();
      KeyCodecs codecs =
          new KeyCodecs(
              JacksonKeys.INSTANCE,
              RestRegistry.named(registry.url(), Map.of(), Duration.ofMinutes(1)));
      try (LabServer lab =
          LabServer.start(
              new LabCluster(
                  () -> Connection.open(server),
                  TableOptions.defaults(JacksonKeys.INSTANCE).withCodecs(codecs),
                  ReadBudget.BYTES,
                  " -b " + server + " -r " + registry.url()))) {
        terminal.print(suggestions(lab.address(), server, registry.url()));
        // The sandbox removes itself on Ctrl-C.
        Thread.currentThread().join();
      }
      return ExitCode.OK;
    } catch (SandboxException e) {
      throw new IncompleteException(
          String.valueOf(e.getMessage()).lines().findFirst().orElse("")
              + "\nThe demo needs about 500 MB of memory and a writable temporary directory.",
          e);
    }
  }

  private static Layout suggestions(String lab, String server, String registry) {
    return new Layout()
        .line("See these topics in a browser:")
        .line("  " + lab)
        .line("The broker stays up until Ctrl-C. In another terminal (./kpart in a clone):")
        .line("  export KPART_BOOTSTRAP_SERVER=" + server)
        .line("  kpart check")
        .line("  kpart find " + DemoTopics.customer(4) + " -t " + MIXED)
        .line("  kpart find '{\"trip_no\":7}' -t " + DemoTopics.EVOLVED + " -r " + registry)
        .line("  kpart skew -t " + SKEWED)
        .line("  kpart copartition " + HEALTHY + " " + JOINED)
        .line("  kpart repair -t " + COMPACTED)
        .line("  kpart grow -t " + GROWN + " --to 16")
        .line("  kpart grow -t " + DemoTraffic.TOPIC + " --to 6 --execute")
        .line(
            "  kpart migrate -t " + GROWN + " --to-topic copy -n 24 --scheme java --group " + GROUP)
        .line("  kpart assign --group " + GROUP + " --consumers 10");
  }
}

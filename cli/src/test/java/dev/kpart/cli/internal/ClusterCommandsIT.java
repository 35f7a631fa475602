package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Staging.customers;
import static dev.kpart.testkit.internal.SharedBroker.topic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged command against real brokers. */
@Tag("slow")
class ClusterCommandsIT {
  @TempDir Path temporary;

  @Test
  void exitCodesTellHealthyFromSplitFromMissing() {
    String topic = topic("packaged", 3);
    SharedBroker.write(topic, customers(0, 300));
    assertThat(onBroker("audit", "-t", topic).finish().expectExit(0).err()).isEmpty();
    SharedBroker.get().growTopic(topic, 4);
    SharedBroker.write(topic, customers(0, 300));
    assertThat(onBroker("audit", "-t", topic).finish().expectExit(1).out()).startsWith("FAIL");
    failsWith(onBroker("audit", "-t", "no-such-topic"), 2, "does not exist");
  }

  @Test
  void badUsageGetsOneSentenceAndExitTwo() {
    failsWith(Run.kpart("locate", "k", "-n", "0"), 2, "at least 1");
    failsWith(Run.kpart("locate", "k", "-n", "3", "--scheme", "md5"), 2, "murmur2, crc32");
    failsWith(Run.kpart("audit", "-t", "orders"), 2, "KPART_BOOTSTRAP_SERVER");
  }

  @Test
  void aClosedPortGetsOneSentenceAndExitThreeAtOnce() throws IOException {
    // Bound but not listening: nothing else can take the port, and connections are refused.
    try (Socket reserved = new Socket()) {
      reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String server = "127.0.0.1:" + reserved.getLocalPort();
      failsWith(
          Run.kpart("audit", "-b", server, "-t", "orders", "--timeout", "1h"),
          3,
          "No answer from " + server + " (connection refused)");
    }
  }

  @Test
  void anAuditOfManyTopicsDoesNotWaitForAFrozenBrokerOnceForEach() {
    Sandbox sandbox = SpareBroker.get();
    String prefix = SharedBroker.uniqueName("many") + "-";
    Traffic first = new Traffic(sandbox, prefix + "0", 1);
    sandbox.createTopic(first.topic, 1);
    first.addLarge(100, 10_000, key -> 0).send();
    Sandbox.get(
        sandbox
            .admin()
            .createTopics(
                IntStream.range(1, 100)
                    .mapToObj(i -> new NewTopic(prefix + i, 1, (short) 1))
                    .toList())
            .all());
    String client = Quota.clientId(sandbox, Map.of("consumer_byte_rate", 20_000));

    // The first topic's read is throttled, which tells when it is under way.
    Run.Result result;
    try {
      result =
          InProcess.run(
              List.of(
                  "audit",
                  "-t",
                  prefix + ".*",
                  "-b",
                  sandbox.bootstrapServers(),
                  "-X",
                  "client.id=" + client,
                  "--timeout",
                  "3s",
                  "--format",
                  "json"),
              line -> sandbox.freeze(0));
    } finally {
      sandbox.thaw(0);
    }
    List<String> reasons = InProcess.json(result.expectExit(3)).findValuesAsText("message");
    assertThat(reasons)
        .hasSize(100)
        .filteredOn(reason -> reason.contains("made no progress"))
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKeptBrokerGoesWithItsDemo(boolean killed) {
    try (Run.Running demo = demo("--keep").start()) {
      Await.until(
          "the demo waits", () -> demo.out().contains("kpart assign") || !demo.process().isAlive());
      // The launcher's shell may be another child, still making the start-up archive.
      List<ProcessHandle> brokers =
          demo.process()
              .children()
              .filter(child -> child.info().command().orElse("").endsWith("java"))
              .toList();
      assertThat(brokers).hasSize(1);
      String server = demo.out().replaceFirst("(?s).*KPART_BOOTSTRAP_SERVER=(\\S+).*", "$1");
      if (!killed) {
        assertThat(suggestions(demo.out(), server))
            .containsSubsequence(
                "cust-00004", "porto", "Hot key", "crc32", "tombstone", "16", "copy", "idle");
      }
      if (killed) {
        demo.process().destroyForcibly();
      } else {
        demo.process().destroy();
      }
      // An orphan that has exited stays listed until it is reaped, but without its command.
      Await.until("the broker is gone", () -> brokers.get(0).info().command().isEmpty());
      Await.until("its files are gone", () -> temporary.toFile().list().length == 0);
    }
  }

  /** Runs the commands that a kept demo suggests, and returns all that they print. */
  private static String suggestions(String demoOutput, String server) {
    return demoOutput
        .substring(demoOutput.indexOf("In another terminal"))
        .lines()
        .filter(line -> line.startsWith("  kpart ") && !line.endsWith("--execute"))
        .map(
            line ->
                line.replace("'", "").substring("  kpart ".length()) + " --timeout 1m -b " + server)
        .map(
            line ->
                InProcess.typed(line)
                    .expectExit(line.matches("(copartition|check) .*") ? 1 : 0)
                    .out())
        .collect(Collectors.joining());
  }

  private Run demo(String... flags) {
    return Run.kpart(Stream.concat(Stream.of("demo"), Stream.of(flags)).toList())
        .env("KPART_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + temporary);
  }

  private static Run onBroker(String... args) {
    return Run.kpart(Stream.concat(Stream.of(args), Stream.of("--timeout", "1m")).toList())
        .env("KPART_BOOTSTRAP_SERVER", SharedBroker.bootstrapServers());
  }

  private static void failsWith(Run run, int exit, String expected) {
    Run.Result result = run.finish().expectExit(exit);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(expected).hasLineCount(1);
  }
}

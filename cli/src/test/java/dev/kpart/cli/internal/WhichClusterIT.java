package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which cluster a command uses when several are named, and that its report says so. */
class WhichClusterIT {
  private static final String VARIABLE = "KPART_BOOTSTRAP_SERVER";

  @TempDir Path temporary;
  @AutoClose private final Bystander elsewhere = new Bystander();

  @Test
  void theFlagWinsOverTheVariableWhichMustAgreeWithTheProperties() throws IOException {
    String topic = SharedBroker.topic("which", 2);
    String used = SharedBroker.bootstrapServers();
    String other = elsewhere.address();
    String otherFile =
        Files.writeString(temporary.resolve("other"), "bootstrap.servers=" + other).toString();
    String sameFile =
        Files.writeString(temporary.resolve("same"), "bootstrap.servers=" + used).toString();

    for (List<String> flags :
        List.of(
            List.of("--command-config", otherFile), List.of("-X", "bootstrap.servers=" + other))) {
      Run.Result result = audit(topic, flags).env(VARIABLE, used).finish().expectExit(2);
      assertThat(result.err()).containsSubsequence(VARIABLE, used, other, "Nothing was sent");
      assertThat(result.out()).isEmpty();
    }
    for (Run quiet :
        List.of(
            audit(topic, List.of("--command-config", sameFile)),
            audit(topic, List.of("--command-config", sameFile)).env(VARIABLE, used),
            audit(topic, List.of("-b", used)).env(VARIABLE, other))) {
      Run.Result result = quiet.finish().expectExit(0);
      assertThat(result.err()).isEmpty();
      assertNamesTheSharedBroker(json(result));
    }
  }

  @Test
  void everyReportNamesItsCluster() throws IOException {
    String group = SharedBroker.uniqueName("group");
    String topic =
        new Traffic(2, Map.of("cleanup.policy", "compact"))
            .add(0, 1, "k")
            .add(99, Traffic.java(2))
            .send()
            .commit(group, 1, 1)
            .topic;
    for (String line :
        List.of(
            "locate k -t T",
            "audit -t T",
            "copartition T T",
            "find k -t T --all-partitions",
            "skew -t T",
            "grow -t T --to 4",
            "assign --group " + group + " --consumers 2",
            "assign -t T --consumers 2",
            "migrate -t T --to-topic T-4 -n 4 --scheme java",
            "repair -t T")) {
      String command =
          line.replace("T", topic)
              + " --timeout 2m -b "
              + SharedBroker.bootstrapServers()
              + " --format ";
      assertNamesTheSharedBroker(json(InProcess.typed(command + "json").expectExit(0)));
      Run.Result text = InProcess.typed(command + "text");
      assertThat(line.startsWith("locate") ? text.err() : text.out())
          .as(line)
          .contains(clusterId());
      Run.Result csv = InProcess.typed(command + "csv");
      assertThat(csv.err()).as(line).contains(clusterId());
      assertThat(csv.out()).as(line).doesNotContain(clusterId());
    }
    Path html = temporary.resolve("audit.html");
    InProcess.ask("audit", "-t", topic, "--html", html.toString());
    assertThat(Files.readString(html)).contains(clusterId());
  }

  private static Run audit(String topic, List<String> flags) {
    return Run.kpart(
        Stream.concat(
                Stream.of("audit", "-t", topic, "--format", "json", "--timeout", "2m"),
                flags.stream())
            .toList());
  }

  private static void assertNamesTheSharedBroker(JsonNode report) {
    assertThat(report.at("/cluster/id").asText()).isEqualTo(clusterId());
    assertThat(report.at("/cluster/bootstrap").asText()).isEqualTo(SharedBroker.bootstrapServers());
    assertThat(Instant.parse(report.get("time").asText()))
        .isBetween(Instant.now().minusSeconds(600), Instant.now());
  }

  private static String clusterId() {
    return Sandbox.get(SharedBroker.get().admin().describeCluster().clusterId());
  }
}

package dev.kpart.cli.internal;

import java.util.ArrayList;
import dev.kpart.testkit.internal.Await;
import org.apache.kafka.common.ElectionType;
import java.util.HashMap;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import java.util.Optional;
import java.nio.file.Path;
import dev.kpart.testkit.internal.Run;
import dev.kpart.sandbox.internal.Sandbox;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.apache.kafka.common.TopicPartition;
import static org.assertj.core.api.Assertions.assertThat;
import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.finding;
import static dev.kpart.cli.internal.InProcess.message;
import static dev.kpart.cli.internal.InProcess.typedJson;
import org.apache.kafka.clients.admin.NewTopic;

/** The load on three real brokers. */
@Tag("slow")
class BrokerLoadIT {
  @Test
  void tellsUnevenLeadersFromEvenPartitionsAndWhatMendsThem() {
    try (Sandbox three = Sandbox.builder().threeBrokers().start()) {
      List<Integer> ids = Sandbox.get(three.admin().describeCluster().nodes()).stream().map(node -> node.id()).sorted().toList();
      Map<Integer, List<Integer>> crowded = new HashMap<>();
      Map<TopicPartition, Optional<NewPartitionReassignment>> spread = new HashMap<>();
      for (int p = 0; p < 6; p++) {
        crowded.put(p, ids);
        spread.put(new TopicPartition("orders", p),
            Optional.of(new NewPartitionReassignment(List.of(ids.get(p % 3), ids.get((p + 1) % 3), ids.get((p + 2) % 3)))));
      }
      Sandbox.get(three.admin().createTopics(List.of(new NewTopic("orders", crowded))).all());
      Traffic traffic = new Traffic(three, "orders", 1);
      long start = traffic.clock() / 1000 * 1000;
      for (int i = 0; i < 1_200; i++) {
        traffic.add(i % 6, start + 100L * i, null, new byte[50]);
      }
      traffic.send();

      JsonNode assigned = skew(three);
      assertThat(assigned.get("peakRecordsPerSecond").asDouble()).isEqualTo(10);
      assertThat(assigned.get("peakBytesPerSecond").asDouble()).isEqualTo(500);
      assertThat(each(assigned, "brokers", "records")).containsExactly("1200", "0", "0");
      assertThat(message(assigned, "uneven-leaders")).startsWith("The partitions are even, but");
      assertThat(fix(assigned)).contains("kafka-reassign-partitions --bootstrap-server " + three.bootstrapServers());

      Sandbox.get(three.admin().alterPartitionReassignments(spread).all());
      Await.until("an election would do", () -> fix(skew(three)).contains("kafka-leader-election"));

      Sandbox.get(three.admin().electLeaders(ElectionType.PREFERRED, spread.keySet()).all());
      Await.until("the leaders are even", () -> each(skew(three), "brokers", "bytes").equals(List.of("20000", "20000", "20000")));
      assertThat(findings(skew(three))).doesNotContain("uneven-leaders");

      JsonNode offsets = typedJson("skew -i -", tool(three, "GetOffsetShell", "--topic", "orders"));
      assertThat(each(offsets, "load", "records")).hasSize(6).containsOnly("200");
      JsonNode sizes = typedJson("skew -i - -t orders", tool(three, "LogDirsCommand", "--describe"));
      assertThat(sizes.get("partitions").asInt()).isEqualTo(6);
      assertThat(sizes.at("/load/0/bytes").asLong()).isGreaterThan(200 * 50);
      assertThat(each(sizes, "brokers", "partitions")).containsExactly("6", "6", "6");
    }
  }

  private static JsonNode skew(Sandbox cluster) {
    return typedJson("skew -t orders --timeout 2m -b " + cluster.bootstrapServers(), "");
  }

  private static String fix(JsonNode report) {
    return finding(report, "uneven-leaders").get("fix").asText();
  }

  private static String tool(Sandbox cluster, String name, String... args) {
    List<String> line = new ArrayList<>(List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"),
        "org.apache.kafka.tools." + name, "--bootstrap-server", cluster.bootstrapServers()));
    line.addAll(List.of(args));
    String out = Run.of(line).finish().expectExit(0).out(); try { java.nio.file.Files.writeString(Path.of("/tmp/dev/policy/" + name + ".txt"), out); } catch (java.io.IOException e) { throw new AssertionError(e); } return out;
  }
}

package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.finding;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.message;
import static dev.kpart.cli.internal.InProcess.typedJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The load on three real brokers. */
@Tag("slow")
class BrokerLoadIT {
  @Test
  void tellsUnevenLeadersFromEvenPartitionsAndWhatMendsThem() {
    try (Sandbox three = Sandbox.builder().threeBrokers().start()) {
      List<Integer> ids =
          Sandbox.get(three.admin().describeCluster().nodes()).stream()
              .map(node -> node.id())
              .sorted()
              .toList();
      Map<Integer, List<Integer>> crowded = new HashMap<>();
      Map<TopicPartition, Optional<NewPartitionReassignment>> spread = new HashMap<>();
      for (int p = 0; p < 6; p++) {
        crowded.put(p, ids);
        spread.put(
            new TopicPartition("orders", p),
            Optional.of(
                new NewPartitionReassignment(
                    List.of(ids.get(p % 3), ids.get((p + 1) % 3), ids.get((p + 2) % 3)))));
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
      assertThat(fix(assigned))
          .contains("kafka-reassign-partitions --bootstrap-server " + three.bootstrapServers());

      Sandbox.get(three.admin().alterPartitionReassignments(spread).all());
      Await.until("an election would do", () -> fix(skew(three)).contains("kafka-leader-election"));

      Sandbox.get(three.admin().electLeaders(ElectionType.PREFERRED, spread.keySet()).partitions());
      Await.until(
          "the leaders are even",
          () -> each(skew(three), "brokers", "bytes").equals(List.of("20000", "20000", "20000")));
      assertThat(findings(skew(three))).doesNotContain("uneven-leaders");
    }
  }

  private static JsonNode skew(Sandbox cluster) {
    return typedJson("skew -t orders --timeout 2m -b " + cluster.bootstrapServers(), "");
  }

  private static String fix(JsonNode report) {
    return finding(report, "uneven-leaders").get("fix").asText();
  }
}

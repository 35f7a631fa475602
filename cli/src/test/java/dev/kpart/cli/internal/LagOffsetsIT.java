package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.finding;
import static dev.kpart.cli.internal.InProcess.findings;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** What lag and check make of offsets alone, with no consumer running. */
class LagOffsetsIT {
  @Test
  void lagAndCheckAgreeOnOffsetsOutsideTheLog() {
    String topic = SharedBroker.topic("outside", 1);
    SharedBroker.write(topic, keys(100));
    Sandbox.get(
        SharedBroker.get()
            .admin()
            .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(70)))
            .all());
    String past = topic + "\tit's past";
    SharedBroker.commit(past, topic, Map.of(0, 5_000L));
    SharedBroker.commit(topic + "-late", topic, Map.of(0, 10L));
    SharedBroker.commit(topic + "-done", topic, Map.of(0, 100L));

    JsonNode checked = askJson(1, "check", "-t", topic, "--observe", "1s");
    assertThat(each(checked, "groups", "cause"))
        .containsExactly("offset-out-of-range", "records-expired", "none");
    assertThat(each(checked, "groups", "verdict")).containsExactly("problems", "problems", "ok");
    assertThat(lag(1, topic + "-late").get("lostRecords").asLong()).isEqualTo(60);

    List<String> fix =
        finding(lag(1, past), "offset-out-of-range").get("fix").asText().lines().toList();
    String printArguments = "kafka-consumer-groups() { printf '<%s>' \"$@\"; };";
    assertThat(Run.of("bash", "-c", printArguments + fix.get(1)).finish().expectExit(0).out())
        .contains("<--group><" + past + "><--topic><" + topic + ":0>");
  }

  @Test
  void saysHowFarBehindAndWhenRetentionComes() {
    String topic = SharedBroker.topic("ageing", 1, Map.of("retention.ms", "7200000"));
    Instant written = Instant.now().minusSeconds(6_000);
    SharedBroker.send(
        Map.of(),
        Collections.nCopies(
            9, new ProducerRecord<>(topic, 0, written.toEpochMilli(), new byte[1], new byte[1])));
    SharedBroker.commit(topic, topic, Map.of(0, 2L));

    JsonNode report = lag(1, topic);
    assertThat(findings(report)).containsExactly("no-consumer", "retention-near");
    assertThat(report.get("secondsBehind").asLong()).isBetween(5_999L, 6_600L);
    assertThat(Instant.parse(report.get("overtakenAt").asText()))
        .isBetween(written.plusSeconds(7_197), written.plusSeconds(7_203));
  }

  @Test
  void aMovedGroupDoesNotLagOnTheSourceUnlessItWentBack() {
    String source = SharedBroker.topic("moved", 2);
    String target = source + "-4";
    SharedBroker.write(source, keys(200));
    for (String group : List.of("-moved", "-back", "-left")) {
      SharedBroker.commit(source + group, source, Map.of(0, 10L, 1, 10L));
    }
    InProcess.ask(
            "migrate",
            "-t",
            source,
            "--to-topic",
            target,
            "--to",
            "4",
            "--scheme",
            "java",
            "--settle",
            "100ms",
            "--group",
            source + "-moved",
            "--group",
            source + "-back",
            "--execute")
        .expectExit(0);
    SharedBroker.commit(source + "-back", source, Map.of(0, 20L));

    assertThat(each(askJson(0, "check", "-t", source, "--observe", "1s"), "groups", "group"))
        .containsExactly(source + "-back", source + "-left");
    JsonNode moved = lag(1, source + "-moved");
    assertThat(each(moved, "partitions", "topic")).containsOnly(target);
    assertThat(moved.get("lag").asLong()).isEqualTo(180);
  }

  private static JsonNode lag(int exit, String group) {
    return askJson(exit, "lag", "--group", group, "--observe", "1s");
  }

  private static List<String> keys(int count) {
    return IntStream.range(0, count).mapToObj(i -> "key-" + i).toList();
  }
}

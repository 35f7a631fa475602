package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.ask;
import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.message;
import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.SharedBroker;
import dev.kpart.testkit.internal.StagedGroup;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RecommendedCountIT {
  @Test
  void recommendsACountFromThePeakAndPlansForIt() {
    String topic = new Traffic(3, Map.of()).keys(3_000).add(6_000, java(3)).send().topic;

    JsonNode plan = askJson(0, "grow", "-t", topic, "--consumer-rate", "30");

    assertThat(List.of(plan.get("recommended").asInt(), plan.get("to").asInt()))
        .containsExactly(6, 6);
    assertThat(ask("grow", "-t", topic, "--consumer-rate", "30").out())
        .containsSubsequence(
            "Grow to 6 partitions",
            "100 x 1.5 / 30",
            "--all-groups",
            "kpart grow -b " + SharedBroker.bootstrapServers());
    assertThat(askJson(0, "grow", "-t", topic, "--consumer-rate", "900").get("verdict").asText())
        .isEqualTo("unchanged");
    ask("grow", "-t", topic, "--consumer-rate", "30", "--execute").expectExit(2);
    ask("grow", "-t", topic, "--consumer-rate", "0").expectExit(2);
    ask("grow", "-t", topic).expectExit(2);
  }

  @Test
  void saysFirstThatGrowingIsPointlessOrTrivial() {
    String hot =
        new Traffic(12, Map.of()).add(630, java(12)).keys(1).add(370, java(12)).send().topic;
    Traffic unkeyed = new Traffic(3, Map.of());
    IntStream.range(0, 30).forEach(i -> unkeyed.add(i % 3, unkeyed.clock(), null));
    unkeyed.send();

    assertThat(ask("grow", "-t", hot, "--to", "24").out())
        .startsWith("WARN  Growing will hardly help")
        .contains("customer-0");
    assertThat(ask("grow", "-t", unkeyed.topic, "--to", "6").out())
        .containsIgnoringWhitespaces("no client needs to stop")
        .contains("kafka-topics --bootstrap-server " + SharedBroker.bootstrapServers())
        .doesNotContain("Stop the producers", "possible keys");
  }

  @Test
  @Tag("slow")
  void aGroupShowsItsRateIfItIsBehindAndOtherwiseALowerBound() {
    try (Producer<byte[], byte[]> producer = SharedBroker.get().producer();
        StagedGroup group = new StagedGroup("rate", "classic", 1, 2);
        StagedGroup behind = new StagedGroup("rate", "classic", 1, 1)) {
      SharedBroker.write(behind.topic(), Staging.customers(0, 20_000));
      behind.join(StagedGroup.member("a").rate(50));
      CompletableFuture<JsonNode> flatOut =
          CompletableFuture.supplyAsync(
              () -> askJson(0, "grow", "-t", behind.topic(), "--group", behind.name));
      group.join(StagedGroup.member("a")).writeEvenly(producer, 20);

      JsonNode plan = askJson(0, "grow", "-t", group.topic(), "--group", group.name);

      assertThat(message(plan, "rate-lower-bound")).contains("lower bound");
      assertThat(message(plan, "recommended-count")).contains("One consumer: at least");
      assertThat(findings(flatOut.join())).doesNotContain("rate-lower-bound");
      // 20,000 records in a minute need ten such consumers, and more of slower ones.
      assertThat(flatOut.join().get("recommended").asInt()).isGreaterThanOrEqualTo(10);
    }
  }
}

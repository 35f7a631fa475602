package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.json;
import static dev.kpart.cli.internal.InProcess.message;
import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Migrations on a broker whose {@link ServicePolicy} imitates the rules of managed services. */
@Tag("slow")
class ManagedServicesIT {
  private static final String FLAGS = "-n 3 --scheme murmur2";
  private static final String WEEK = String.valueOf(Duration.ofDays(7).toMillis());
  private static final Map<String, String> BOTH_POLICIES =
      Map.of("cleanup.policy", "compact,delete", "retention.ms", WEEK);

  @AutoClose
  private static final Sandbox SANDBOX =
      Sandbox.builder()
          .property("create.topic.policy.class.name", ServicePolicy.class.getName())
          .property("alter.config.policy.class.name", ServicePolicy.class.getName())
          .property("authorizer.class.name", ServicePolicy.WithoutDescribeConfigs.class.getName())
          .property("super.users", "User:ANONYMOUS")
          .start();

  @ParameterizedTest
  @ValueSource(strings = {"confluent", "serverless", "redpanda", "eventhubs"})
  void endsWithTheSourcesSettings(String service) {
    Move move = move(service, BOTH_POLICIES);
    move.plan();
    assertThat(move.written()).isEmpty();
    move.precopy();
    move.source.add(50, java(2)).send();

    JsonNode report = move.execute();
    assertThat(findings(report))
        .isEqualTo(service.equals("serverless") ? List.of("setting-not-held") : List.of());
    move.check().assertFaithful();
    assertThat(move.targetSettings()).isEqualTo(BOTH_POLICIES);
    assertThat(report.get("stateTopic").asText())
        .isEqualTo(service.equals("eventhubs") ? move.stateTopic.substring(1) : move.stateTopic);
  }

  @Test
  void aPolicyThatWasHeldAtDeleteIsRestoredByWayOfCompact() throws IOException {
    Move move = move("confluent", BOTH_POLICIES);
    move.precopy();
    // As release 0.1.0 holds it, and any release on a broker without a compaction lag.
    new Traffic(SANDBOX, move.target, 1).configure(Map.of("cleanup.policy", "delete"));
    var saved = MigrationChecker.read(SANDBOX, move.stateTopic, "read_committed");
    JsonNode state = new ObjectMapper().readTree(saved.get(saved.size() - 1).value());
    state.withObjectProperty("held").put("cleanup.policy", "compact,delete");
    try (var producer = SANDBOX.producer()) {
      SharedBroker.send(
          producer,
          List.of(
              new ProducerRecord<>(
                  move.stateTopic, 0, Staging.bytes("state"), Staging.bytes(state.toString()))));
    }

    assertThat(findings(move.execute())).isEmpty();
    assertThat(move.targetSettings()).isEqualTo(BOTH_POLICIES);
  }

  @Test
  void retentionStaysOffWhereSegmentsCannotProtectOldRecords() {
    Traffic old = Traffic.on(SANDBOX, 1, Map.of("retention.ms", WEEK));
    Instant now = Instant.now();
    old.from(now).add(1, java(1)).from(now.minus(Duration.ofDays(8))).add(300, java(1)).send();
    Move expiring = new Move(old, SharedBroker.uniqueName("serverless"), FLAGS);

    assertThat(message(expiring.plan(), "setting-left-off")).contains("retention.ms");
    assertThat(message(expiring.execute(), "setting-left-off")).contains("retention.ms");
    expiring.check().assertFaithful();
  }

  @ParameterizedTest
  @CsvSource({"small, At most 2 partitions", "finite, Retention must be finite"})
  void thePlanRefusesWhatTheClusterWouldRefuse(String service, String reason) {
    Move move = move(service, Map.of("retention.ms", WEEK));

    assertThat(move.run("").expectExit(2).err()).contains(reason);
    move.assertRefused(reason);
  }

  @Test
  void aSettingThatCouldNotBeRestoredIsRefusedBeforeTheCopyAndLeavesNothing() {
    Move move = move("frozen", Map.of("retention.ms", WEEK));

    assertThat(move.run("--execute").expectExit(2).err())
        .contains("Retention is fixed at creation")
        .doesNotContain("Z copying");
    Await.until(
        "nothing is left",
        () -> !Move.exists(SANDBOX, move.target) && !Move.exists(SANDBOX, move.stateTopic));

    SANDBOX.createTopic(move.target, 3, Map.of("retention.ms", WEEK));
    assertThat(move.run("").expectExit(2).err()).contains("Retention is fixed at creation");
  }

  @Test
  void withoutDescribeConfigsATopicCanBeReadButNotMigrated() {
    Traffic source = new Traffic(SANDBOX, "opaque", 1);
    SANDBOX.createTopic(source.topic, 2);
    source.add(500, java(2)).send();

    JsonNode audit =
        json(InProcess.typed(
                    "audit -t opaque --format json --timeout 2m -b " + SANDBOX.bootstrapServers())
                .expectExit(0))
            .at("/topics/0");
    assertThat(audit.get("verdict").asText()).isEqualTo("ok");
    assertThat(findings(audit)).contains("configs-skipped");
    assertThat(new Move(source, FLAGS).run("").expectExit(3).err())
        .contains("does not offer that call");
  }

  private static Move move(String service, Map<String, String> settings) {
    return new Move(
        Traffic.on(SANDBOX, 2, settings).add(200, java(2)).send(),
        SharedBroker.uniqueName(service),
        FLAGS);
  }
}

package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.json;
import static dev.kpart.cli.internal.InProcess.message;
import static dev.kpart.cli.internal.Traffic.java;
import static dev.kpart.cli.internal.Traffic.librdkafka;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.KafkaRelease;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The commands on each supported release of Kafka, healthy and failing. A command that hangs fails
 * these tests by outlasting their patience.
 */
@ParameterizedClass
@EnumSource(KafkaRelease.class)
@Tag("slow")
class SupportedBrokersIT {
  /** So slow that a run is sure to be copying when a fault strikes. */
  private static final String SLOWLY =
      "--execute --timeout 4s --max-rate 300kB --transaction-records 50";

  private static Sandbox sandbox;

  @Parameter KafkaRelease release;

  @BeforeParameterizedClassInvocation
  static void start(KafkaRelease release) {
    sandbox =
        release
            .builder()
            .property("auto.create.topics.enable", "false")
            .property("broker.session.timeout.ms", "2000")
            .start();
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    sandbox.close();
  }

  @Test
  void auditsAndFinds() {
    String group = SharedBroker.uniqueName("group");
    Traffic source =
        Traffic.on(sandbox, 6, Map.of())
            .add(1000, java(6))
            .add(1000, librdkafka(6))
            .send()
            .commit(group, 1, 1, 1, 1, 1, 1);
    byte[] key = Staging.bytes("customer-7");

    JsonNode audit = run(1, "audit --all-groups -t " + source.topic).at("/topics/0");
    assertThat(InProcess.writers(audit)).containsExactlyInAnyOrder("murmur2:6", "crc32:6");
    assertThat(each(audit, "groups", "group")).containsExactly(group);
    assertThat(run(0, "find customer-7 -t " + source.topic).get("matched").asLong())
        .isEqualTo(
            MigrationChecker.read(sandbox, source.topic, "read_committed").stream()
                .filter(record -> Arrays.equals(record.key(), key))
                .count());
    assertThat(message(run(0, "grow --to 12 -t " + source.topic), "group-lag")).contains(group);
  }

  @Test
  void readsBatchesAsTheConsumerDoes() {
    for (int seed = 0; seed < ReaderComparison.SEEDS; seed++) {
      new ReaderComparison(sandbox, seed, Map.of())
          .write()
          .assertSameRecords(
              () -> {
                sandbox.kill(0);
                sandbox.restart(0);
              });
      new ReaderComparison(sandbox, seed, Map.of("message.timestamp.type", "LogAppendTime"))
          .write()
          .assertSameRecords();
      // Only a broker before 3.0 still writes message formats 0 and 1.
      for (String format :
          release == KafkaRelease.V2_8_2 ? List.of("0.9.0", "0.10.2") : List.<String>of()) {
        new ReaderComparison(sandbox, seed, Map.of("message.format.version", format))
            .write()
            .assertSameRecords();
      }
    }
  }

  @Test
  void resumesAKilledMigration() {
    String group = SharedBroker.uniqueName("group");
    Map<String, String> own =
        Map.of("cleanup.policy", "compact,delete", "retention.ms", "604800000");
    Traffic source =
        Traffic.on(sandbox, 4, own)
            .add(500, java(3))
            .addLarge(500, 2000, java(4))
            .send()
            .commit(group, 20, 30, 40, 0);
    Move move = new Move(source, "-n 6 --scheme murmur2 --group " + group);
    try (Run.Running killed = move.start(SLOWLY, "copying")) {
      move.awaitCopies();
      assertThat(killed.out()).isEmpty();
    }

    JsonNode report = move.execute();
    assertThat(move.check().assertFaithful().replaysWithoutSkips(group))
        .isEqualTo(Move.replays(report, group));
    assertThat(move.targetSettings()).isEqualTo(own);
  }

  @Test
  void readsTheOffsetsOfHundredsOfGroups() {
    Traffic source = Traffic.on(sandbox, 2, Map.of()).add(100, java(2)).send();
    String prefix = SharedBroker.uniqueName("group");
    for (int group = 0; group < 210; group++) {
      source.commit(prefix + "-" + group, 5, 5);
    }

    JsonNode audit = run(0, "audit --all-groups -t " + source.topic).at("/topics/0");
    assertThat(each(audit, "groups", "group")).hasSize(210);
  }

  @Test
  void refusesPendingOffsets() {
    String group = SharedBroker.uniqueName("group");
    Traffic source = Traffic.on(sandbox, 2, Map.of()).add(100, java(2)).send().commit(group, 5, 5);
    try (var pending = source.commitInTransaction(group, 1, 9)) {
      assertThat(
              new Move(source, "-n 3 --scheme murmur2 --timeout 3s --group " + group)
                  .run("")
                  .expectExit(2)
                  .err())
          .contains("pending");
      pending.abortTransaction();
    }
  }

  @Test
  void aPlanRefusesANameThatCollides() {
    Traffic source = new Traffic(sandbox, "ord.v2", 1);
    sandbox.createTopic(source.topic, 2);
    Move move = new Move(source.add(10, java(2)).send(), "ord_v2", "-n 3 --scheme murmur2");

    assertThat(move.run("").expectExit(2).err()).contains("collides", "ord.v2");
    move.assertRefused("collides");
  }

  @Test
  void aMigrationEndsWhenItsTargetIsDeleted() {
    Move move = slowMove();
    try (Run.Running running = move.start(SLOWLY, "copying")) {
      move.awaitCopies();
      Move.delete(sandbox, move.target);
      assertThat(running.finish().expectExit(3).err())
          .contains(move.target + " was deleted during this run");
    }
  }

  @Test
  void aMigrationEndsWhenItsBrokerDiesAndResumesAfter() {
    Move move = slowMove();
    try (Run.Running running = move.start(SLOWLY, "copying")) {
      move.awaitCopies();
      sandbox.kill(0);
      assertThat(running.finish().expectExit(3).err()).contains("no progress for 4 s");
    } finally {
      sandbox.restart(0);
    }
    move.execute();
    move.check().assertFaithful();
  }

  private Move slowMove() {
    return new Move(
        Traffic.on(sandbox, 2, Map.of()).addLarge(600, 2000, java(2)).send(),
        "-n 3 --scheme murmur2");
  }

  private JsonNode run(int exit, String line) {
    return json(
        InProcess.typed(line + " --format json --timeout 2m -b " + sandbox.bootstrapServers())
            .expectExit(exit));
  }
}

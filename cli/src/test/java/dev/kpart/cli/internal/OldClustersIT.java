package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.prose;
import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.KafkaRelease;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What only a cluster from before Kafka 3.0 can have: no topic ids, and an old message format. */
@Tag("slow")
class OldClustersIT {
  private static final String FLAGS = "-n 3 --scheme murmur2";

  @AutoClose
  private static final Sandbox SANDBOX =
      KafkaRelease.V2_8_2
          .builder()
          .property("inter.broker.protocol.version", "2.7")
          .property("log.message.format.version", "2.7")
          .start();

  @Test
  void copiesASourceWhoseFormatHasNoProducerIds() {
    Traffic source = Traffic.on(SANDBOX, 2, Map.of("message.format.version", "0.10.2"));
    // That format has neither headers nor producer ids.
    try (var producer = SANDBOX.producer(Map.of("enable.idempotence", false))) {
      SharedBroker.send(
          producer,
          Staging.customers(0, 100).stream()
              .map(
                  key -> new ProducerRecord<>(source.topic, Staging.bytes(key), Staging.bytes("v")))
              .toList());
    }
    Move move = new Move(source, FLAGS);

    assertThat(findings(move.plan())).contains("message-format");
    move.execute();
    assertThat(move.copies())
        .hasSize(100)
        .allMatch(copy -> copy.partition() == MigrationChecker.murmur2(copy.key(), 3));

    Move intoOld = new Move(source, FLAGS);
    SANDBOX.createTopic(intoOld.target, 3, Map.of("message.format.version", "0.10.2"));
    assertThat(intoOld.run("").expectExit(2).err()).contains("has no producer ids");
  }

  @Test
  void withoutTopicIdsARecreatedTargetShowsInItsOffsets() {
    Traffic source = Traffic.on(SANDBOX, 2, Map.of()).add(100, java(2)).send();
    Move during = new Move(source, FLAGS);
    assertThat(findings(during.plan())).contains("no-topic-ids");
    Run.Result result =
        during.run("--execute", "moving groups", () -> Move.recreate(SANDBOX, during.target, 3));
    assertThat(prose(result.expectExit(1))).contains("has dropped records");

    Move after = new Move(source, FLAGS);
    after.execute();
    Move.recreate(SANDBOX, after.target, 3);
    after.assertRefused("or was re-created");
  }

  @Test
  void withoutTopicIdsASourceThatIsRecreatedAfterwardsShowsInItsOffsets() {
    Traffic source = Traffic.on(SANDBOX, 2, Map.of()).add(100, java(2)).send();
    Move move = new Move(source, FLAGS);
    move.execute();

    Move.recreate(SANDBOX, source.topic, 2);
    source.add(20, java(2)).send();
    move.assertRefused("is shorter than what was copied from it");

    Move.recreate(SANDBOX, source.topic, 1);
    source.add(20, key -> 0).send();
    move.assertRefused("is shorter than what was copied from it");
  }
}

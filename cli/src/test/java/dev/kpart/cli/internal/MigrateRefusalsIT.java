package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is refused with exit 2, before anything is written. */
class MigrateRefusalsIT {
  private static final String FLAGS = "-n 3 --scheme murmur2";

  private static Traffic source() {
    return new Traffic(2, Map.of()).add(100, java(2)).send();
  }

  @Test
  void unusableTopics() {
    Move move = new Move(source(), FLAGS);
    Map.of(
            "-t a --to-topic a", "both a",
            "-t __consumer_offsets --to-topic a", "internal",
            "-t a --to-topic __transaction_state", "internal",
            "-t a --to-topic b/c", "not a usable name",
            "-t no-such-topic --to-topic b", "does not exist")
        .forEach(
            (topics, reason) -> {
              String line =
                  "migrate -n 3 --execute -b " + SharedBroker.bootstrapServers() + " " + topics;
              assertThat(InProcess.run(List.of(line.split(" ", -1))).expectExit(2).err())
                  .contains(reason);
            });
    assertThat(Move.exists("no-such-topic")).isFalse();
    SharedBroker.get().createTopic(move.target, 4);
    move.assertRefused("exists with 4 partitions");
    SharedBroker.write(move.target, List.of("x"));
    move.assertRefused("records from elsewhere");
  }

  @Test
  void groupsThatCannotBeMoved() {
    Traffic source = source();
    String group = SharedBroker.uniqueName("group");
    Move move = new Move(source, FLAGS + " --group " + group);
    move.assertRefused("no committed offsets");
    source.commit(group, 999_999);
    move.assertRefused("which ends at");
    source.commit(group, 10, 10);
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            SharedBroker.bootstrapServers(),
            "group.id",
            group,
            "max.poll.interval.ms",
            600_000);
    try (var member =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      member.subscribe(List.of(SharedBroker.topic("another", 1)));
      Await.until(
          "it has joined",
          () -> member.poll(Duration.ofMillis(50)).isEmpty() && !member.assignment().isEmpty());
      move.assertRefused("still active");
      assertThat(InProcess.findings(move.plan())).contains("group-active");
      assertThat(move.precopy().get("records").asLong()).isEqualTo(20);
    }
    source.commit(group, 5, 10);
    move.assertRefused("across records that are already copied");
  }

  @Test
  void aSourceThatIsStillBeingWritten() {
    Move move = new Move(source(), FLAGS);
    Runnable write = () -> move.source.add(1, java(2)).send();

    assertThat(move.run("--execute", "surveying", write).expectExit(2).err())
        .contains("still being written");
    assertThat(move.written()).isEmpty();
    assertThat(move.run("--execute", "verifying", write).expectExit(2).err())
        .contains("still being written");

    move.execute();
    move.check().assertFaithful();
  }

  @Test
  void aResumeWithOtherArgumentsOrAChangedSource() {
    Move move = new Move(source(), FLAGS);
    move.precopy();
    for (String flags :
        List.of(
            "-n 4 --scheme murmur2", "-n 3 --scheme crc32", "-n 3", FLAGS + " --rekey header:id")) {
      move.assertRefused(flags, "different arguments");
    }
    Move.dropRecords(move.source.add(100, java(2)).send().topic);
    move.assertRefused("has dropped records");
    SharedBroker.get().growTopic(move.source.topic, 4);
    move.assertRefused("has grown");
    Move.delete(move.source.topic);
    SharedBroker.get().createTopic(move.source.topic, 2);
    move.assertRefused("re-created");
  }

  @Test
  void aResumeWithAChangedTargetOrANewerState() {
    Move move = new Move(source(), FLAGS);
    move.precopy();
    SharedBroker.write(move.target, List.of("x"));
    move.assertRefused("records from elsewhere");
    Move.delete(move.target);
    SharedBroker.get().createTopic(move.target, 3);
    move.assertRefused("re-created");
    byte[] newer = "{\"version\":99}".getBytes(UTF_8);
    SharedBroker.send(
        Map.of(),
        List.of(new ProducerRecord<>(move.stateTopic, 0, "state".getBytes(UTF_8), newer)));
    move.assertRefused("state version 99");
  }

  @Test
  void aResumeAfterTombstonesMayHaveExpired() {
    Traffic source =
        new Traffic(2, Map.of("cleanup.policy", "compact", "delete.retention.ms", "1"));
    Move move = new Move(source.add(100, java(2)).send(), FLAGS);
    move.precopy();
    source.add(10, java(2)).send();
    move.assertRefused("may have dropped tombstones");
  }

  @Test
  void aProducerThatWritesSeldomMayOnlyBeBetweenTwoRecords() {
    Traffic source = new Traffic(1, Map.of());
    long now = System.currentTimeMillis();
    try (var producer = source.sandbox.producer()) {
      for (int minutes = 8; minutes >= 0; minutes -= 2) {
        source.add(0, now - minutes * 60_000L, "slow").send(producer);
      }
    }
    Move move = new Move(source, FLAGS);
    List<String> args = move.argsWith(FLAGS + " --execute");

    Run.Result result = InProcess.run(args.subList(0, args.indexOf("--settle")));

    assertThat(result.expectExit(2).err()).contains("too soon to tell");
    assertThat(move.written()).isEmpty();
  }

  @Test
  void aDoubtfulOrderOnACompactedTargetUntilTheUserAcceptsIt() {
    Traffic source = new Traffic(2, Map.of("cleanup.policy", "compact"));
    source.add(0, source.clock(), "tie").add(1, source.clock(), "tie").send();
    Move move = new Move(source, FLAGS);

    assertThat(InProcess.findings(move.plan())).contains("stale-value-risk");
    move.assertRefused("--accept-doubtful");
    assertThat(InProcess.findings(move.precopy())).contains("stale-value-risk");
    assertThat(move.run("--execute").expectExit(2).err()).contains("--accept-doubtful");
    move.run("--execute --accept-doubtful").expectExit(0);
  }

  @Test
  @Tag("slow")
  void aSourceThatWasTruncatedAndHasGrownBack() throws IOException {
    Sandbox sandbox = SpareBroker.get();
    Traffic source = Traffic.on(sandbox, 1, Map.of()).add(50, java(1)).send();
    Path log = sandbox.logDirectory(0, source.topic, 0).resolve("0".repeat(20) + ".log");
    byte[] firstHalf = Files.readAllBytes(log);
    Move move = new Move(source.add(50, java(1)).send(), FLAGS);
    move.precopy();

    sandbox.kill(0);
    Files.write(log, firstHalf);
    sandbox.restart(0);
    source.add(80, java(1)).send();

    move.assertRefused(source.topic + "-0 was truncated");
  }
}

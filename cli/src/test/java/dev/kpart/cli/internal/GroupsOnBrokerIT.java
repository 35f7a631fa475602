package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.message;
import static dev.kpart.cli.internal.InProcess.prose;
import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups as they really are: with pending offsets and metadata, idle, many, and of every kind. */
@Tag("slow")
class GroupsOnBrokerIT {
  private static final String FLAGS = "-n 4 --scheme murmur2";

  private final String group = SharedBroker.uniqueName("group");
  private final Traffic source = new Traffic(2, Map.of()).add(1000, java(2)).send();
  private final Move move = new Move(source, FLAGS + " --group " + group);

  @Test
  void pendingOffsetsAreNeverTakenForNone() {
    source.commit(group, 400, 400);
    try (var pending = source.commitInTransaction(group, 1, 450)) {
      String partition = source.topic + "-1";
      assertThat(move.run("--execute").expectExit(2).err())
          .contains(group, "pending in an open transaction, on " + partition);
      assertThat(move.written()).isEmpty();

      JsonNode audit = InProcess.audit(0, source.topic, "--group", group);
      assertThat(message(audit, "offsets-pending")).contains(group, partition);
      assertThat(findings(audit)).doesNotContain("no-committed-offset");
      JsonNode assign = askJson(0, "assign", "--group", group, "--consumers", "2");
      assertThat(findings(assign)).contains("offsets-pending");
      assertThat(assign.at("/group/lag").asLong()).isEqualTo(200);
      assertThat(findings(askJson(0, "grow", "-t", source.topic, "--to", "4")))
          .contains("offsets-pending");
      pending.abortTransaction();
    }
    assertThat(move.execute().at("/groups/0/unread").asLong()).isEqualTo(200);
    assertThat(move.check().replaysWithoutSkips(group)).isZero();
  }

  @Test
  void waitsForPendingOffsetsThatCommit() {
    source.commit(group, 400, 400);
    try (var pending = source.commitInTransaction(group, 1, 450)) {
      var later =
          CompletableFuture.runAsync(
              pending::commitTransaction, CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS));
      assertThat(move.execute().at("/groups/0/unread").asLong()).isEqualTo(150);
      later.join();
    }
    assertThat(move.check().replaysWithoutSkips(group)).isZero();
  }

  @Test
  void aGroupWhoseFirstCommitIsPendingIsSeen() {
    try (var pending = source.commitInTransaction(group, 0, 10)) {
      assertThat(message(new Move(source, FLAGS).plan(), "unnamed-groups")).contains(group);
      pending.abortTransaction();
    }
  }

  @Test
  void commitMetadataMovesOnlyIfItCannotDescribeAPartition() {
    String lagging = SharedBroker.uniqueName("lagging");
    String drained = SharedBroker.uniqueName("drained");
    commitWithMetadata(group, "v2", "");
    commitWithMetadata(lagging, "v2", "v2");
    Map<TopicPartition, OffsetAndMetadata> ends = new HashMap<>();
    MigrationChecker.ends(source.sandbox, source.topic)
        .forEach((partition, end) -> ends.put(partition, new OffsetAndMetadata(end, "v2")));
    Sandbox.get(source.sandbox.admin().alterConsumerGroupOffsets(drained, ends).all());
    Move all =
        new Move(source, FLAGS + " --group " + String.join(" --group ", group, lagging, drained));

    assertThat(message(all.execute(), "commit-metadata"))
        .contains(group, lagging)
        .doesNotContain(drained);
    assertThat(metadata(drained, all.target)).containsExactly("v2", "v2", "v2", "v2");
    assertThat(metadata(group, all.target)).containsOnly("");
    assertThat(metadata(lagging, all.target)).containsOnly("");
  }

  @Test
  void aPrecopyNamesTheIdleGroupThatHoldsItBack() {
    String ahead = SharedBroker.uniqueName("ahead");
    source.commit(group, 100, 100).commit(ahead, 200, 200);
    Move both = new Move(source, FLAGS + " --group " + group + " --group " + ahead);

    JsonNode held = both.precopy();
    assertThat(held.get("heldBy")).extracting(JsonNode::asText).containsExactly(group);
    assertThat(message(held, "precopy-held")).contains(group + "\" has no members");
    assertThat(prose(both.run("--precopy --execute"))).doesNotContain("catch up");

    source.commit(group, source.ends()).commit(ahead, source.ends());
    assertThat(both.precopy().get("heldBy")).isEmpty();
  }

  @Test
  void movesTwoHundredGroups() {
    List<String> groups = IntStream.range(0, 200).mapToObj(g -> group + "-" + g).toList();
    IntStream.range(0, 200).forEach(g -> source.commit(groups.get(g), g, 2L * g));
    Move all = new Move(source, FLAGS + " --group " + String.join(" --group ", groups));

    JsonNode report = all.execute();
    MigrationChecker checker = all.check().assertFaithful();
    groups.forEach(
        each ->
            assertThat(checker.replaysWithoutSkips(each)).isEqualTo(Move.replays(report, each)));
  }

  @Test
  void aShareGroupIsNamedWhileItRunsAndAfter() {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", SharedBroker.bootstrapServers(), "group.id", group);
    try (var member =
        new KafkaShareConsumer<>(
            settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      member.subscribe(List.of(source.topic));
      Await.until(
          "it gets a record",
          () -> {
            source.add(1, java(2)).send();
            return !member.poll(Duration.ofMillis(200)).isEmpty();
          });
      assertNamed(" (a share group)");
    }
    assertNamed(" (a share group)");
    move.assertRefused("but a share group");
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "streams"})
  void aStreamsApplicationGetsItsWarningFromBothCommands(String protocol, @TempDir Path state) {
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "bootstrap.servers",
            SharedBroker.bootstrapServers(),
            "application.id",
            group,
            "group.protocol",
            protocol,
            "state.dir",
            state.toString(),
            "commit.interval.ms",
            100,
            "consumer.session.timeout.ms",
            2000,
            "consumer.heartbeat.interval.ms",
            200));
    if (protocol.equals("streams")) {
      settings.keySet().removeIf(name -> name.toString().startsWith("consumer."));
    }
    StreamsBuilder topology = new StreamsBuilder();
    topology.stream(source.topic, Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
        .groupByKey()
        .count(Materialized.as(Stores.inMemoryKeyValueStore("counts")));
    try (KafkaStreams application = new KafkaStreams(topology.build(), settings)) {
      application.start();
      Await.until(
          "it has committed", () -> !MigrationChecker.committed(source.sandbox, group).isEmpty());
    }
    assertThat(message(askJson(0, "grow", "-t", source.topic, "--to", "4"), "streams-application"))
        .contains(group + "-counts-changelog");
    assertThat(
            InProcess.ask("grow", "-t", source.topic, "--to", "4", "--execute").expectExit(2).err())
        .contains("Kafka Streams application", "kpart migrate");
    assertThat(Growing.partitions(source.sandbox, source.topic)).isEqualTo(2);
    if (protocol.equals("streams")) {
      assertNamed(" (a Streams group)");
      move.assertRefused("but a Streams-protocol group");
    } else {
      Await.until("its member has left", () -> !findings(move.plan()).contains("group-active"));
      assertThat(message(move.execute(), "streams-application"))
          .contains(group + "-counts-changelog");
    }
  }

  private void assertNamed(String kind) {
    JsonNode growth = askJson(0, "grow", "-t", source.topic, "--to", "4");
    assertThat(findings(growth)).doesNotContain("no-groups");
    assertThat(message(growth, "group-may-skip")).contains(group + '"' + kind);
    assertThat(message(new Move(source, FLAGS).plan(), "unmovable-groups"))
        .contains(group + '"' + kind);
  }

  private void commitWithMetadata(String name, String first, String second) {
    var commits =
        Map.of(
            new TopicPartition(source.topic, 0),
            new OffsetAndMetadata(10, first),
            new TopicPartition(source.topic, 1),
            new OffsetAndMetadata(10, second));
    Sandbox.get(Move.admin().alterConsumerGroupOffsets(name, commits).all());
  }

  private List<String> metadata(String name, String topic) {
    var commits = MigrationChecker.committed(source.sandbox, name);
    return IntStream.range(0, 4)
        .mapToObj(p -> commits.get(new TopicPartition(topic, p)).metadata())
        .toList();
  }
}

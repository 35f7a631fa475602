package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.json;
import static dev.kpart.cli.internal.InProcess.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.internal.Pause;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions cannot be taken away again, so every case asserts on the cluster's state. */
@Tag("slow")
class GrowInPlaceIT {

  private static final String QUICK = "--settle 1ms --format json";
  private static final String ADDING = "adding partitions";
  private static final String GIVING = "giving the groups";

  private final Growing growing = new Growing();
  private final String topic = growing.topic;
  private final String group = growing.group;

  @Test
  void aPlanFitsItsAnswerOnOneScreenAndChangesNothing() {
    String out = InProcess.ask("grow", "-t", topic, "--to", "6").expectExit(0).out();

    assertThat(String.join("\n", out.lines().limit(16).toList()))
        .contains(
            "16 of 32 keys move",
            "can grow in place",
            "CAUSE",
            "--to 6 --execute",
            "Start the producers");
    assertThat(askJson(0, "grow", "-t", topic, "--to", "6").get("executed").asBoolean()).isFalse();
    assertThat(growing.partitions()).isEqualTo(3);
  }

  @Test
  void aConsumerThatStartsAfterTheProducersReadsEveryNewRecordAndNoOldOne() {
    JsonNode report = json(growing.execute(QUICK).expectExit(0));

    assertThat(report.get("executed").asBoolean()).isTrue();
    assertThat(report.get("verdict").asText()).isEqualTo("grown");
    assertThat(report.get("movedKeys").asInt()).isEqualTo(16);
    assertThat(growing.offsets(group)).hasSize(6).isEqualTo(growing.ends());
    SharedBroker.write(topic, Growing.KEYS);
    List<String> read = new ArrayList<>();
    try (var consumer = growing.consumer(group, "classic")) {
      Await.until(
          "all are read",
          () -> {
            consumer.poll(Duration.ofMillis(50)).forEach(record -> read.add(record.key()));
            return read.size() >= Growing.KEYS.size();
          });
    }
    assertThat(read).containsExactlyInAnyOrderElementsOf(Growing.KEYS);
    JsonNode again = json(growing.execute(QUICK).expectExit(0));
    assertThat(again.get("executed").asBoolean()).isFalse();
    assertThat(again.get("verdict").asText()).isEqualTo("unchanged");
  }

  @Test
  void waitsForAGroupToCatchUp() {
    SharedBroker.write(topic, List.of("KH03"));
    growing.assertRefused(group + "\" is behind");

    growing.execute(QUICK, "is behind", growing::catchUp).expectExit(0);

    assertThat(growing.offsets(group)).hasSize(6).isEqualTo(growing.ends());
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aRunningGroupGetsItsOffsetsAndSkipsNothing(String protocol) {
    try (var member = growing.member(group, protocol)) {
      // A broker gives a KIP-848 member the partitions unasked, and may be quicker than kpart.
      Consumer<String> commitIfAsked =
          logged -> {
            if (logged.contains("before its offset was there")) {
              Await.until(
                  "it has them",
                  () ->
                      member.poll(Duration.ofMillis(50)).isEmpty()
                          && member.assignment().size() == 6);
              member.assignment().forEach(member::position);
              member.commitSync();
            }
          };
      assertThat(growing.execute(QUICK, commitIfAsked).expectExit(0).out())
          .contains("records-in-hand", "had 2 s more");
      assertThat(growing.offsets(group)).hasSize(6).isEqualTo(growing.ends());

      SharedBroker.write(topic, Growing.KEYS);
      List<String> read = new ArrayList<>();
      Await.until(
          "all are read",
          () -> {
            member.poll(Duration.ofMillis(50)).forEach(record -> read.add(record.key()));
            return read.containsAll(Growing.KEYS);
          });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aMemberThatMissedItsOffsetsFailsEveryRunUntilItHasAPosition(String protocol) {
    try (var member = new SlowResetter(growing, protocol)) {
      Run.Result first = growing.execute(QUICK + " --wait 0s", GIVING, member::findNoOffsets);

      assertThat(message(json(first.expectExit(1)), "group-may-skip"))
          .contains(group, "p3, p4 and p5");
      growing.execute(QUICK + " --wait 0s").expectExit(1);
      growing.execute(QUICK, "before its offset was there", member::resetAndCommit).expectExit(0);
      SharedBroker.write(topic, Growing.KEYS);
      member.awaitRead(Growing.KEYS);
    }
  }

  @Test
  void aMemberThatTakesThePlaceOfOneThatMissedItsOffsetsIsInNoDoubt() {
    try (var member = new SlowResetter(growing, "classic")) {
      growing.execute(QUICK + " --wait 0s", GIVING, member::findNoOffsets).expectExit(1);
    }
    try (var next = growing.member(group, "classic")) {
      assertThat(next.assignment()).hasSize(6);
      growing.execute(QUICK + " --wait 0s").expectExit(0);
    }
  }

  @Test
  void theNextCheckKnowsThisGrowthAsSafeButNotAnother(@TempDir Path directory) {
    List<String> keys = IntStream.range(0, 300).mapToObj(i -> "key-" + i).toList();
    String baseline = directory.resolve("baseline.json").toString();
    SharedBroker.write(topic, keys);
    growing.catchUp();
    InProcess.ask("check", "-t", topic, "--save-baseline", baseline);
    growing.execute(QUICK).expectExit(0);
    InProcess.ask("check", "-t", topic, "--baseline", baseline).expectExit(0);
    SharedBroker.write(topic, keys);
    growing.catchUp();

    InProcess.ask("check", "-t", topic, "--baseline", baseline).expectExit(0);
    assertThat(InProcess.ask("check", "-t", topic, "--format", "json").expectExit(0).out())
        .contains("kpart grew the partition count 3 -> 6", "order was kept");

    growing.sandbox.growTopic(topic, 8);
    InProcess.ask("check", "-t", topic, "--baseline", baseline).expectExit(1);
  }

  @Test
  void refusesWhileAProducerWrites() {
    AtomicBoolean stop = new AtomicBoolean();
    try (var producer = growing.sandbox.producer()) {
      var writing =
          CompletableFuture.runAsync(
              () -> {
                while (!stop.get()) {
                  SharedBroker.send(producer, growing.records());
                  Pause.of(Duration.ofMillis(50));
                }
              });
      Run.Result result = growing.execute("--wait 3s --settle 1m");
      stop.set(true);
      writing.join();
      assertThat(result.expectExit(2).err()).contains("still being written");
    }
    assertThat(growing.partitions()).isEqualTo(3);
  }

  @Test
  void aShortSilenceDoesNotProveThatASlowProducerHasStopped() {
    long now = System.currentTimeMillis();
    SharedBroker.send(
        Map.of(),
        IntStream.rangeClosed(1, 60)
            .mapToObj(
                i ->
                    new ProducerRecord<>(
                        topic, null, now + 20_000L * i, "KH01".getBytes(UTF_8), new byte[1]))
            .toList());
    growing.catchUp();

    assertThat(growing.execute("--wait 0s").expectExit(2).err()).contains("about every 20 s");
    assertThat(growing.partitions()).isEqualTo(3);
    growing.execute(QUICK).expectExit(0);
  }

  @Test
  void refusesWhileOffsetsArePending() {
    try (var producer = growing.sandbox.producer(Map.of("transactional.id", topic));
        var consumer = growing.consumer(group, "classic")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.sendOffsetsToTransaction(
          Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(1)), consumer.groupMetadata());
      assertThat(growing.execute("--wait 0s").expectExit(2).err()).contains("offsets pending");
      assertThat(growing.partitions()).isEqualTo(3);
      producer.abortTransaction();
    }
  }

  @Test
  void aProducerThatWritesAtTheLastMomentFailsEveryRunUntilItsRecordsAreRead() {
    JsonNode report =
        json(
            growing
                .execute(QUICK, ADDING, () -> SharedBroker.write(topic, Growing.KEYS))
                .expectExit(1));

    assertThat(report.get("executed").asBoolean()).isTrue();
    assertThat(message(report, "written-during-growth")).contains("p0, p1 and p2");
    assertThat(growing.offsets(group)).containsAllEntriesOf(Map.of(3, 0L, 4, 0L, 5, 0L));
    assertThat(message(json(growing.execute(QUICK).expectExit(1)), "unread-moved-keys"))
        .contains("16 records");
    growing.catchUp();
    growing.execute(QUICK).expectExit(0);
  }

  @Test
  void aGroupThatJoinsAtTheLastMomentGetsItsOffsetsToo() {
    List<KafkaConsumer<String, String>> members = new ArrayList<>();
    growing
        .execute(QUICK, ADDING, () -> members.add(growing.member(group, "classic")))
        .expectExit(0);

    members.get(0).close();
    assertThat(growing.offsets(group)).hasSize(6).isEqualTo(growing.ends());
  }

  @Test
  void aGroupThatAppearsBehindAtTheLastMomentIsReported() {
    String late = SharedBroker.uniqueName("late");

    Run.Result result =
        growing.execute(
            QUICK, ADDING, () -> SharedBroker.commit(late, topic, Map.of(0, 0L, 1, 0L, 2, 0L)));

    assertThat(message(json(result.expectExit(1)), "group-lag")).contains(late);
    assertThat(growing.offsets(late)).hasSize(6);
  }

  @Test
  void aSecondRunFinishesOneThatCrashedEvenIfProducersHaveStarted() {
    growing
        .execute(
            QUICK,
            GIVING,
            () -> {
              throw new IllegalStateException("crash");
            })
        .expectExit(3);
    Await.until("it has grown", () -> growing.partitions() == 6);
    assertThat(growing.offsets(group)).hasSize(3);
    SharedBroker.write(topic, Growing.KEYS);

    JsonNode report = json(growing.execute(QUICK).expectExit(0));

    assertThat(report.get("executed").asBoolean()).isTrue();
    assertThat(growing.offsets(group)).containsAllEntriesOf(Map.of(3, 0L, 4, 0L, 5, 0L));
  }

  @ParameterizedTest
  @CsvSource({"waiting for the producers, 3", "adding partitions, 6"})
  void aTopicThatIsCreatedAnewIsNeverCalledDone(String step, int partitions) {
    Run.Result result =
        growing.execute(
            QUICK,
            step,
            () -> {
              Sandbox.get(growing.sandbox.admin().deleteTopics(List.of(topic)).all());
              Await.until(
                  "it is gone",
                  () -> !Sandbox.get(growing.sandbox.admin().listTopics().names()).contains(topic));
              growing.sandbox.createTopic(topic, 3);
            });

    assertThat(result.expectExit(3).err()).contains("created anew");
    Await.until("its count is " + partitions, () -> growing.partitions() == partitions);
  }

  @Test
  void refusesATopicThatIsCompactedOrBecomesSo() {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    var compact =
        List.of(
            new AlterConfigOp(
                new ConfigEntry("cleanup.policy", "compact"), AlterConfigOp.OpType.SET));

    Run.Result result =
        growing.execute(
            "--settle 1m",
            "waiting for the producers",
            () ->
                Sandbox.get(
                    growing
                        .sandbox
                        .admin()
                        .incrementalAlterConfigs(Map.of(resource, compact))
                        .all()));

    assertThat(result.expectExit(2).err()).contains("is compacted");
    growing.assertRefused(
        "is compacted", "kpart migrate -b " + SharedBroker.bootstrapServers() + " -t " + topic);
    assertThat(growing.execute("-X client.id=ops").expectExit(2).err())
        .as("the advice reaches the cluster as this run did")
        .contains("-X client.id=ops -t " + topic + " --to-topic");
  }

  @Test
  void refusesToShrinkAndToTouchKafkasOwnTopics() {
    assertThat(InProcess.ask("grow", "-t", topic, "--to", "2", "--execute").expectExit(2).err())
        .contains("cannot take partitions away", "kpart migrate");
    int before = Growing.partitions(growing.sandbox, "__consumer_offsets");
    assertThat(
            InProcess.ask("grow", "-t", "__consumer_offsets", "--to", "99", "--execute")
                .expectExit(2)
                .err())
        .contains("Kafka's own");
    assertThat(Growing.partitions(growing.sandbox, "__consumer_offsets")).isEqualTo(before);
  }

  @Test
  void knowsAStoppedStreamsApplicationWhoseTopicsItCannotSee(@TempDir Path state) {
    String application = SharedBroker.uniqueName("application");
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "bootstrap.servers",
            SharedBroker.bootstrapServers(),
            "application.id",
            application,
            "state.dir",
            state.toString(),
            "commit.interval.ms",
            100,
            "consumer.session.timeout.ms",
            2000,
            "consumer.heartbeat.interval.ms",
            200));
    StreamsBuilder topology = new StreamsBuilder();
    topology.stream(topic, Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
        .foreach((key, value) -> {});
    try (KafkaStreams streams = new KafkaStreams(topology.build(), settings)) {
      streams.start();
      Await.until("it has caught up", () -> growing.offsets(application).equals(growing.ends()));
    }
    Await.until(
        "its member has left",
        () ->
            Sandbox.get(growing.sandbox.admin().describeConsumerGroups(List.of(application)).all())
                .get(application)
                .members()
                .isEmpty());

    growing.assertRefused(application + "\" is a Kafka Streams application");
  }

  @Test
  void aShareGroupMustStopAndThenMissesNothingOnTheNewPartitions() {
    String share = SharedBroker.uniqueName("share");
    Map<String, Object> settings =
        Map.of("bootstrap.servers", SharedBroker.bootstrapServers(), "group.id", share);
    try (var member =
        new KafkaShareConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      member.subscribe(List.of(topic));
      Await.until(
          "it gets a record",
          () -> {
            SharedBroker.write(topic, List.of("KH01"));
            return !member.poll(Duration.ofMillis(200)).isEmpty();
          });
      growing.catchUp();
      growing.assertRefused(share + "\" (a share group) has members");
    }

    growing.execute(QUICK).expectExit(0);

    SharedBroker.write(topic, List.of("KH03")); // On p3.
    try (var member =
        new KafkaShareConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      member.subscribe(List.of(topic));
      Await.until(
          "it gets that record",
          () ->
              !member.poll(Duration.ofMillis(200)).records(new TopicPartition(topic, 3)).isEmpty());
    }
  }
}

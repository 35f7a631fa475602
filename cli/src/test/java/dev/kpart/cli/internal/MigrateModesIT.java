package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.KeyTopics;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class MigrateModesIT {
  private static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");

  /** The manual's cut-over, step by step. */
  @Test
  void theRunbookWithALiveProducerAndTwoGroups() {
    Traffic source = new Traffic(3, Map.of());
    List<String> groups = List.of(source.topic + "-billing", source.topic + "-audit");
    source.add(2_000, java(3)).send();
    groups.forEach(group -> SharedBroker.commit(group, source.topic, Map.of(0, 0L, 1, 0L, 2, 0L)));
    Move move = new Move(source, "--to 7 --scheme java --all-groups");
    assertThat(InProcess.each(move.plan(), "groups", "group")).hasSameElementsAs(groups);
    AtomicBoolean stopped = new AtomicBoolean();
    CompletableFuture<Void> producer =
        inBackground(
            () -> {
              try (Producer<byte[], byte[]> client = source.sandbox.producer()) {
                while (!stopped.get()) {
                  source.add(20, java(3)).send(client);
                  LockSupport.parkNanos(20_000_000);
                }
              }
            });
    List<CompletableFuture<Void>> consumers =
        groups.stream().map(group -> inBackground(() -> drain(source, group, producer))).toList();

    try (Run.Running follower =
        move.start("--precopy --follow --execute --format json", "verifying")) {
      Await.until("it tells the pause to expect", () -> follower.err().contains("pause"));
      stopped.set(true);
      consumers.forEach(CompletableFuture::join);
      JsonNode done = move.execute();

      assertThat(InProcess.json(follower.finish().expectExit(0)).get("stage").asText())
          .isEqualTo("followed");
      assertThat(done.get("precopied").asLong()).isPositive();
    }
    MigrationChecker checker = move.check().assertFaithful();
    groups.forEach(group -> assertThat(checker.replaysWithoutSkips(group)).isZero());
    assertThat(MigrationChecker.read(source.sandbox, move.target, "read_uncommitted"))
        .hasSize(checker.records());
    assertThat(move.execute().get("lateRecords").asLong()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"skip, new", "copy, stale"})
  void onACompactedTargetTheUserChoosesWhetherALateValueWins(String choice, String winner) {
    Traffic source = new Traffic(1, COMPACTED).add(10, java(1)).send();
    Move move = new Move(source, "-n 2 --scheme java");
    move.execute();
    put(source.topic, "overtaken", "stale");
    put(source.topic, "untouched", "late");
    put(move.target, "overtaken", "new");

    JsonNode plan = InProcess.json(move.run("--catch-up --format json"));
    assertThat(InProcess.each(plan, "overtaken", "key")).containsExactly("overtaken");
    move.assertRefused("-n 2 --scheme java --catch-up", "--overtaken skip");
    for (int run = 0; run < 2; run++) {
      move.run("--catch-up --execute --overtaken " + choice).expectExit(0);
    }

    assertThat(values(move, "overtaken")).last().isEqualTo(winner);
    assertThat(values(move, "untouched")).containsExactly("late");
    assertThat(move.execute().get("skippedRecords").asInt())
        .isEqualTo(choice.equals("skip") ? 1 : 0);
  }

  @Test
  void aRecordWithoutTheFieldStopsThePlan() {
    Traffic source = new Traffic(1, Map.of());
    put(source.topic, "a", "{\"tenant\":\"acme\"}");
    put(source.topic, "b", "{}");
    put(source.topic, "c", null);

    new Move(source, "-n 2 --scheme java --rekey value:/tenant")
        .assertRefused(
            "2 records of "
                + source.topic
                + " have no value:/tenant, among them 1 tombstone, such as offset 1");
  }

  @Test
  void thePlanSaysWhatCompactionWouldRemoveUnderTheNewKey() {
    Traffic source = new Traffic(1, COMPACTED);
    List.of("a", "b", "c").forEach(key -> put(source.topic, key, "{\"tenant\":\"acme\"}"));

    JsonNode plan = new Move(source, "-n 2 --scheme java --rekey value:/tenant").plan();

    assertThat(InProcess.message(plan, "compacted-under-new-key"))
        .contains("remove 2 of its 3 records");
  }

  @Test
  void aDeletedSpellingBesideALiveOneStopsThePlan() {
    Traffic source = new Traffic(2, Map.of()).keys(30);
    for (String spelling : List.of("\"customer-%s\"", "customer-%s")) {
      for (int i = 0; i < 30; i++) {
        byte[] key = Staging.bytes(spelling.formatted(i));
        source.add(
            MigrationChecker.murmur2(key, 2),
            source.clock() + spelling.length(),
            key,
            i == 7 && key[0] == '"' ? null : key);
      }
    }

    new Move(source.send(), "-n 4 --scheme java --rekey canonical")
        .assertRefused("1 key has one spelling that ends in a tombstone");
  }

  /** The count of logical keys was known to the program that ran the serializers. */
  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.kpart.testkit.internal.KeyTopics#withoutStreams")
  void canonicalLeavesOneSpellingOfEachKeyThatRealSerializersWrote(String file, JsonNode expected) {
    String target = SharedBroker.uniqueName("merged");

    InProcess.askJson(
        0,
        "migrate",
        "-t",
        KeyTopics.load(file),
        "--to-topic",
        target,
        "-n",
        "5",
        "--scheme",
        "java",
        "--rekey",
        "canonical",
        "--newest-wins",
        "-r",
        KeyTopics.registry(),
        "--settle",
        "0s",
        "--execute");

    List<ConsumerRecord<byte[], byte[]>> copies =
        MigrationChecker.read(SharedBroker.get(), target, "read_committed");
    assertThat(copies)
        .hasSize(expected.get("records").asInt())
        .allMatch(copy -> copy.partition() == MigrationChecker.murmur2(copy.key(), 5));
    assertThat(copies.stream().map(copy -> ByteBuffer.wrap(copy.key())).distinct())
        .hasSize(expected.get("logicalKeys").asInt());
  }

  private static void put(String topic, String key, String value) {
    SharedBroker.send(
        Map.of(),
        List.of(
            new ProducerRecord<>(
                topic, Staging.bytes(key), value == null ? null : Staging.bytes(value))));
  }

  private static List<String> values(Move move, String key) {
    return move.copies().stream()
        .filter(copy -> Arrays.equals(copy.key(), Staging.bytes(key)))
        .map(copy -> new String(copy.value(), UTF_8))
        .toList();
  }

  private static CompletableFuture<Void> inBackground(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start())
        .orTimeout(2, TimeUnit.MINUTES);
  }

  /**
   * Reads and commits as a member of the group, until the producer has stopped and nothing is left.
   */
  private static void drain(Traffic source, String group, CompletableFuture<Void> producer) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            SharedBroker.bootstrapServers(),
            "group.id",
            group,
            "enable.auto.commit",
            false);
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.subscribe(List.of(source.topic));
      long end = Long.MAX_VALUE;
      for (long read = 0; read < end; ) {
        read += consumer.poll(Duration.ofMillis(100)).count();
        consumer.commitSync();
        if (producer.isDone()) {
          end = LongStream.of(source.ends()).sum();
        }
      }
    }
    producer.join();
  }
}

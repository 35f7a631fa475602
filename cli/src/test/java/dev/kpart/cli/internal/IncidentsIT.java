package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.ask;
import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.audit;
import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.prose;
import static dev.kpart.cli.internal.InProcess.writers;
import static dev.kpart.cli.internal.Staging.bytes;
import static dev.kpart.cli.internal.Staging.customers;
import static dev.kpart.cli.internal.Staging.hoursAgo;
import static dev.kpart.testkit.internal.SharedBroker.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.ForeignWriter;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.utils.ByteUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Incidents as they happen in production, each answered by one command. */
class IncidentsIT {
  private static final List<String> KEYS = customers(0, 1_000);

  @TempDir Path directory;

  @Test
  void javaAndLibrdkafkaWriteTheSameCustomers() throws IOException {
    String topic = topic("events", 12);
    SharedBroker.write(topic, customers(0, 2_000));
    ForeignWriter.KCAT.write(SharedBroker.bootstrapServers(), topic, customers(1_940, 2_200));
    SharedBroker.write(topic, customers(0, 2_000));
    List<String> split = Staging.splitKeys(topic);
    String fixed = topic("events-fixed", 12);
    SharedBroker.write(fixed, customers(2_000, 2_200));
    Map<String, Set<Integer>> today = Staging.places(topic);
    long moving =
        Staging.places(fixed).entrySet().stream()
            .filter(e -> !e.getValue().equals(today.get(e.getKey())))
            .count();

    Path keys = directory.resolve("keys.csv");
    assertThat(prose(ask("audit", "-t", topic, "--keys-out", keys.toString()).expectExit(1)))
        .startsWith("FAIL")
        .contains(split.size() + " of 2,200 keys", "murmur2", "crc32", "EXAMPLE")
        .contains("partitioner=murmur2_random", "moves " + moving + " keys");
    assertThat(Files.readAllLines(keys)).hasSize(split.size() + 1);
    assertThat(Files.readString(keys)).contains(split);
  }

  @Test
  void growthLeavesGroupsReorderedOrAtRisk() {
    String topic = topic("accounts", 6);
    List<RecordMetadata> old = Staging.write(topic, KEYS, hoursAgo(2), "old");
    SharedBroker.get().growTopic(topic, 8);
    List<RecordMetadata> recent = Staging.write(topic, KEYS, hoursAgo(1), "new");
    Map<Integer, Long> ends = new HashMap<>();
    recent.forEach(at -> ends.merge(at.partition(), at.offset() + 1, Math::max));
    Map<Integer, Long> stuckOnTwo = new HashMap<>(ends);
    stuckOnTwo.put(2, 0L);
    Map<Integer, Long> starts = new HashMap<>(ends);
    starts.replaceAll((partition, end) -> 0L);
    SharedBroker.commit(topic + "-audit", topic, ends);
    SharedBroker.commit(topic + "-billing", topic, stuckOnTwo);
    SharedBroker.commit(topic + "-mover", topic, starts);
    long moved =
        IntStream.range(0, 1_000)
            .filter(i -> old.get(i).partition() != recent.get(i).partition())
            .count();
    long leftTwo =
        IntStream.range(0, 1_000)
            .filter(i -> old.get(i).partition() == 2 && recent.get(i).partition() != 2)
            .count();

    JsonNode audit = audit(1, topic, "--all-groups");
    assertThat(writers(audit)).containsExactly("murmur2:6", "murmur2:8");
    assertThat(
            audit
                .get("groups")
                .valueStream()
                .map(
                    g ->
                        g.get("group").asText().substring(topic.length() + 1)
                            + " "
                            + g.get("state").asText()
                            + " "
                            + g.get("keys")))
        .containsExactlyInAnyOrder(
            "audit clear 0", "billing reordered " + leftTwo, "mover at-risk " + moved);
    assertThat(prose(ask("audit", "-t", topic, "--all-groups"))).contains("6 -> 8", "from offset");
  }

  @Test
  void growthOfACompactedTopicLeavesZombies() {
    String topic = topic("profiles", 6, Map.of("cleanup.policy", "compact"));
    List<RecordMetadata> values = Staging.write(topic, KEYS, hoursAgo(2), "profile");
    SharedBroker.get().growTopic(topic, 8);
    List<RecordMetadata> deletes = Staging.write(topic, KEYS.subList(0, 200), hoursAgo(1), null);
    Staging.write(topic, KEYS.subList(200, 400), hoursAgo(1), "updated");
    long zombies =
        IntStream.range(0, 200)
            .filter(i -> values.get(i).partition() != deletes.get(i).partition())
            .count();

    assertThat(audit(1, topic).get("zombieKeys").asLong()).isPositive().isEqualTo(zombies);
    assertThat(prose(ask("audit", "-t", topic))).contains("kpart repair", "delete.retention.ms");
  }

  @Test
  void oneCustomerUnderTwoSchemaIds() throws IOException {
    String topic = topic("avro", 12);
    long start = hoursAgo(2);
    Staging.send(
        6_000,
        i ->
            new ProducerRecord<>(
                topic,
                null,
                start + i * 1_000L,
                avroLong(i < 3_000 ? 41 : 57, 4_000 + i % 1_000),
                bytes("v" + i)));
    Path schema = Files.writeString(directory.resolve("id.avsc"), "\"long\"");
    String[] find = {
      "4242",
      "--likely-partitions",
      "-t",
      topic,
      "--key-type",
      "avro",
      "--key-schema",
      schema.toString()
    };

    JsonNode found = askJson(0, "find", find);
    assertThat(each(found, "records", "value"))
        .containsExactly("v242", "v1242", "v2242", "v3242", "v4242", "v5242");
    assertThat(each(found, "records", "keyHex")).containsOnly("0000000029a442", "0000000039a442");
    assertThat(found.get("partitionsRead").toString()).isEqualTo("[1,10]");
    assertThat(prose(ask("find", find)))
        .contains("schema 41", "schema 57", "2 encodings", "Read 2 of 12", "--likely-partitions");
    assertThat(prose(ask("find", "4242", "-t", topic).expectExit(1))).contains("--key-type avro");
    JsonNode audit = audit(1, topic);
    assertThat(audit.get("splitKeys").asInt()).isZero();
    assertThat(findings(audit)).contains("lookalike-keys");
    assertThat(prose(ask("audit", "-t", topic))).contains("41", "57");
  }

  @Test
  void oneCustomerInTwoJsonLayoutsAndTypedInAThird() {
    String topic = topic("json", 12);
    String envelope =
        "{\"schema\":{\"type\":\"struct\",\"optional\":false},\"payload\":{\"id\":ID}}";
    List<String> ids = IntStream.range(4_000, 4_500).mapToObj(String::valueOf).toList();
    Staging.write(
        topic, ids.stream().map(id -> envelope.replace("ID", id)).toList(), hoursAgo(2), "old");
    Staging.write(
        topic, ids.stream().map(id -> "{\"id\":" + id + "}").toList(), hoursAgo(1), "new");

    JsonNode found = askJson(0, "find", "{\"id\": 4242}", "-t", topic);
    assertThat(each(found, "records", "value")).containsExactly("old", "new");
    assertThat(found.get("partitionsRead")).hasSize(12);
    assertThat(prose(ask("find", "{\"id\":4242}", "-t", topic))).contains("2 encodings");
  }

  @Test
  void aJoinMissesWhereHashesOrCountsDiffer() {
    String orders = topic("orders", 12);
    String java = topic("customers", 12);
    String librdkafka = topic("customers-kcat", 12);
    String eight = topic("customers-eight", 8);
    Stream.of(orders, java, eight).forEach(topic -> SharedBroker.write(topic, KEYS));
    ForeignWriter.KCAT.write(SharedBroker.bootstrapServers(), librdkafka, KEYS);
    Map<String, Set<Integer>> ordered = Staging.places(orders);

    assertThat(askJson(0, "copartition", orders, java).get("verdict").asText()).isEqualTo("ok");
    for (String other : List.of(librdkafka, eight)) {
      Map<String, Set<Integer>> places = Staging.places(other);
      JsonNode report = askJson(1, "copartition", orders, other);
      assertThat(report.get("sharedKeys").asInt()).isEqualTo(1_000);
      assertThat(report.get("mismatchedKeys").asLong())
          .isEqualTo(
              KEYS.stream().filter(key -> !ordered.get(key).equals(places.get(key))).count());
    }
    assertThat(prose(ask("copartition", orders, librdkafka)))
        .containsSubsequence("FAIL", "CAUSE", "crc32", "EXAMPLE", "FIX", "murmur2_random");
  }

  /** Confluent's header, then a zigzag varint: Kafka's own encoder writes what Avro's does. */
  private static byte[] avroLong(int schemaId, long id) {
    ByteBuffer key = ByteBuffer.allocate(15).put((byte) 0).putInt(schemaId);
    ByteUtils.writeVarlong(id, key);
    return Arrays.copyOf(key.array(), key.position());
  }
}

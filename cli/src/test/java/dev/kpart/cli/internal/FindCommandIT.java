package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.ask;
import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.prose;
import static dev.kpart.cli.internal.Staging.bytes;
import static dev.kpart.cli.internal.Staging.customers;
import static dev.kpart.cli.internal.Staging.hoursAgo;
import static dev.kpart.testkit.internal.SharedBroker.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.LongSerializer;
import org.junit.jupiter.api.Test;

class FindCommandIT {
  private static final List<String> KEYS = customers(0, 4_000);

  @Test
  void theQuickSearchReadsOnlyThePartitionsOfEachPastCount() {
    String topic = topic("find-grown", 3);
    List<RecordMetadata> first = Staging.write(topic, KEYS, hoursAgo(3), "first");
    SharedBroker.get().growTopic(topic, 6);
    List<RecordMetadata> second = Staging.write(topic, KEYS, hoursAgo(2), "second");
    SharedBroker.get().growTopic(topic, 12);
    List<RecordMetadata> third = Staging.write(topic, KEYS, hoursAgo(1), "third");
    int key =
        IntStream.range(2_000, 3_000)
            .filter(i -> second.get(i).partition() >= 3 && third.get(i).partition() >= 6)
            .findFirst()
            .orElseThrow();
    List<RecordMetadata> places = List.of(first.get(key), second.get(key), third.get(key));

    JsonNode found = askJson(0, "find", KEYS.get(key), "-t", topic, "--likely-partitions");
    assertThat(each(found, "records", "value")).containsExactly("first", "second", "third");
    assertThat(each(found, "records", "offset"))
        .isEqualTo(places.stream().map(at -> String.valueOf(at.offset())).toList());
    assertThat(each(found, "records", "timestamp"))
        .isEqualTo(places.stream().map(at -> String.valueOf(at.timestamp())).toList());
    assertThat(found.get("partitionsRead").valueStream().map(JsonNode::asInt).toList())
        .isEqualTo(places.stream().map(RecordMetadata::partition).toList());
    assertThat(findings(found)).containsExactly("split-keys");

    JsonNode newest = askJson(0, "find", KEYS.get(key), "-t", topic, "--limit", "2");
    assertThat(each(newest, "records", "value")).containsExactly("second", "third");
    assertThat(findings(newest)).contains("truncated");
    assertThat(
            each(
                askJson(0, "find", KEYS.get(key), "-t", topic, "--until", "150m"),
                "records",
                "value"))
        .containsExactly("first");
    assertThat(prose(ask("find", "nobody", "-t", topic, "--likely-partitions").expectExit(1)))
        .containsPattern("no record of key \\S+ in [123] of the 12 partitions of");
  }

  @Test
  void findsWhatAnotherClientWroteOnlyInTheMiddleOfTheLog() {
    String topic = topic("find-middle", 6);
    List<String> keys = KEYS.subList(0, 200);
    Runnable java =
        () ->
            Staging.send(
                12_000, i -> new ProducerRecord<>(topic, bytes(keys.get(i % 200)), bytes("java")));
    java.run();
    Run.of(
            Programs.require("kcat").toString(),
            "-P",
            "-b",
            SharedBroker.bootstrapServers(),
            "-t",
            topic,
            "-K:")
        .stdin(String.join(":kcat\n", keys) + ":kcat\nonly-refund:kcat\n")
        .finish()
        .expectExit(0);
    java.run();

    JsonNode found = askJson(0, "find", keys.get(4), "-t", topic);
    assertThat(found.get("matched").asInt()).isEqualTo(121);
    assertThat(
            found
                .get("records")
                .valueStream()
                .filter(r -> r.get("misplaced").asBoolean())
                .map(r -> r.get("value").asText()))
        .containsExactly("kcat");
    assertThat(each(askJson(0, "find", "only-refund", "-t", topic), "records", "value"))
        .containsExactly("kcat");
    assertThat(prose(ask("find", keys.get(4), "-t", topic, "--likely-partitions")))
        .containsSubsequence("120 records", "in 1 of the 6 partitions of");
  }

  @Test
  void theNewcomersRecordsAreTheMisplacedOnesThoughItIsJava() {
    String topic = topic("find-newcomer", 6);
    long start = hoursAgo(3);
    Staging.send(
        6_000,
        i -> {
          byte[] key = bytes(KEYS.get(i % 200));
          CRC32 crc = new CRC32();
          crc.update(key);
          return new ProducerRecord<>(
              topic, (int) (crc.getValue() % 6), start + 1_000L * i, key, bytes("billing"));
        });
    Staging.write(topic, KEYS.subList(0, 60), start + 6_000_000, "refunds");

    JsonNode found = askJson(0, "find", KEYS.get(4), "-t", topic);
    assertThat(found.get("expected").asText()).isEqualTo("crc32");
    assertThat(
            found
                .get("records")
                .valueStream()
                .filter(r -> r.get("misplaced").asBoolean())
                .map(r -> r.get("value").asText()))
        .containsExactly("refunds");
  }

  @Test
  void readsEveryPartitionWhenNoHashExplainsTheSample() {
    String topic = topic("find-custom", 6);
    Staging.send(
        1_200, i -> new ProducerRecord<>(topic, i % 6, bytes(KEYS.get(i % 199)), bytes("v")));
    JsonNode found = askJson(0, "find", KEYS.get(100), "-t", topic, "--likely-partitions");
    assertThat(each(found, "records", "partition"))
        .containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5");
  }

  @Test
  void readsEveryPartitionWhenTheSampleHasOneStrayKey() {
    String topic = topic("find-stray", 6);
    int home = Staging.write(topic, KEYS, hoursAgo(1), "home").get(7).partition();
    Staging.send(
        1, i -> new ProducerRecord<>(topic, (home + 1) % 6, bytes(KEYS.get(7)), bytes("stray")));
    assertThat(
            each(
                askJson(0, "find", KEYS.get(7), "-t", topic, "--likely-partitions"),
                "records",
                "value"))
        .containsExactly("home", "stray");
  }

  @Test
  void onlyTheExhaustiveSearchMatchesCaseAndSpaces() {
    String topic = topic("find-case", 6);
    Staging.write(topic, KEYS.subList(0, 500), hoursAgo(2), "v");
    Staging.write(topic, List.of("CUST-00007", "cust-00007 ", "cust-000077"), hoursAgo(1), "v");
    assertThat(each(askJson(0, "find", "cust-00007", "-t", topic), "records", "key"))
        .containsExactly("cust-00007");
    assertThat(
            each(
                askJson(0, "find", "cust-00007", "-t", topic, "--all-partitions"),
                "records",
                "key"))
        .containsExactly("cust-00007", "CUST-00007", "cust-00007 ");
    assertThat(prose(ask("find", "cust-00007", "-t", topic, "--all-partitions")))
        .contains("other entities");
  }

  @Test
  void longsThatShareTheirLowBytesAreNotSchemaIds() {
    String topic = topic("find-long", 6);
    try (LongSerializer longs = new LongSerializer()) {
      Staging.send(
          1_000,
          i ->
              new ProducerRecord<>(
                  topic, longs.serialize(topic, ((1L + i % 4) << 24) + i / 4), bytes("v" + i)));
    }
    String key = String.valueOf((1 << 24) + 5);
    assertThat(
            each(
                askJson(0, "find", key, "-t", topic, "--key-type", "long", "--all-partitions"),
                "records",
                "value"))
        .containsExactly("v20");
    assertThat(prose(ask("find", key, "-t", topic).expectExit(1))).contains("--key-type long");
  }

  @Test
  void findsEveryWindowOfAStreamsKey() {
    String topic = topic("find-windows", 6);
    List<RecordMetadata> inner =
        Staging.write(topic("find-inner", 6), KEYS.subList(0, 300), hoursAgo(1), "v");
    long start = hoursAgo(3);
    Staging.send(
        900,
        i -> {
          long window = start + i / 300 * Staging.HOUR;
          byte[] key =
              ByteBuffer.allocate(18).put(bytes(KEYS.get(i % 300))).putLong(window).array();
          return new ProducerRecord<>(
              topic, inner.get(i % 300).partition(), window, key, bytes("v" + i));
        });
    assertThat(each(askJson(0, "find", KEYS.get(7), "-t", topic), "records", "value"))
        .containsExactly("v7", "v307", "v607");
  }

  @Test
  void showsHeadersAndTombstonesAndKeepsTextInert() {
    String topic = topic("find-text", 1);
    String key = "=cmd\033[2J";
    Staging.send(
        2,
        i ->
            new ProducerRecord<>(
                topic,
                0,
                1_000L + i,
                bytes(key),
                i == 0 ? bytes("+\033[31m" + "x".repeat(999)) : null,
                List.of(
                    new RecordHeader("trace", bytes("t" + i)), new RecordHeader("flag", null))));

    JsonNode found = askJson(0, "find", key, "-t", topic);
    assertThat(found.at("/records/0/value").asText()).hasSize(1_005);
    assertThat(found.at("/records/1/value").isNull()).isTrue();
    assertThat(found.at("/records/1/valueHex").isNull()).isTrue();
    assertThat(each(found.at("/records/1"), "headers", "value")).containsExactly("t1", "null");
    assertThat(prose(ask("find", key, "-t", topic)))
        .doesNotContain("\033")
        .contains("=cmd\\x1b[2J", "trace=t0", "tombstone");
    assertThat(ask("find", key, "-t", topic, "--format", "csv").out())
        .doesNotContain("\033")
        .contains(",'=cmd", ",'+");
  }

  @Test
  void saysWhenConsumersGetAnotherOrderThanTheTimestamps() {
    Traffic source = new Traffic(1, Map.of());
    long time = source.clock();
    source
        .add(0, time + 1, "late")
        .add(0, time + 5, "fine")
        .add(0, time + 3, "late")
        .add(0, time + 2, "late")
        .add(0, time + 5, "fine")
        .send();

    JsonNode late = InProcess.askJson(0, "find", "late", "-t", source.topic);
    assertThat(InProcess.each(late, "records", "offset")).containsExactly("0", "3", "2");
    assertThat(InProcess.message(late, "reordered-in-partition"))
        .containsSubsequence("1 record is", "p0", "offset 0", "offset 2", "offset 3");
    assertThat(InProcess.finding(late, "reordered-in-partition").get("fix").asText())
        .contains("idempotence", "several producers");
    assertThat(InProcess.findings(InProcess.askJson(0, "find", "fine", "-t", source.topic)))
        .isEmpty();
  }
}

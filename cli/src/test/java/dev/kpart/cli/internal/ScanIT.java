package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.ask;
import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.audit;
import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.json;
import static dev.kpart.cli.internal.InProcess.prose;
import static dev.kpart.cli.internal.InProcess.writers;
import static dev.kpart.cli.internal.Staging.bytes;
import static dev.kpart.cli.internal.Staging.customers;
import static dev.kpart.cli.internal.Staging.hoursAgo;
import static dev.kpart.testkit.internal.SharedBroker.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a scan reads from real topics, and that it leaves no trace. */
class ScanIT {
  private static final List<String> KEYS = customers(0, 300);

  @Test
  void createsNoGroupOrTopicWhateverTheClientPropertiesSay() {
    String topic = topic("traceless", 3);
    SharedBroker.write(topic, KEYS);
    String group = SharedBroker.uniqueName("application");
    String typo = SharedBroker.uniqueName("typo");
    List<String> flags =
        List.of(
            "-Xgroup.id=" + group,
            "-Xgroup.protocol=consumer",
            "-Xenable.auto.commit=true",
            "-Xallow.auto.create.topics=true",
            "-Xauto.offset.reset=latest");

    assertThat(audit(0, topic, flags.toArray(String[]::new)).get("records").asInt()).isEqualTo(300);
    assertThat(
            ask(
                    "audit",
                    Stream.concat(Stream.of("-t", typo), flags.stream()).toArray(String[]::new))
                .expectExit(2)
                .err())
        .contains(typo, "does not exist");
    ask("find", "k", "-t", typo).expectExit(2);
    assertThat(findings(audit(0, topic, "--group", group))).contains("group-skipped");

    var admin = SharedBroker.get().admin();
    assertThat(Sandbox.get(admin.listTopics().names())).contains(topic).doesNotContain(typo);
    assertThat(Sandbox.get(admin.listGroups().all()))
        .extracting(GroupListing::groupId)
        .doesNotContain(group);
  }

  @Test
  void readsOnlyCommittedRecordsAndSaysWhatAnOpenTransactionHides() {
    String topic = topic("transactions", 3);
    try (var producer = SharedBroker.get().producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      SharedBroker.send(
          producer,
          KEYS.stream().map(key -> new ProducerRecord<>(topic, bytes(key), bytes("v"))).toList());
      producer.commitTransaction();
      producer.beginTransaction();
      SharedBroker.send(producer, onPartition(topic, 0));
      producer.abortTransaction();
      producer.beginTransaction();
      SharedBroker.send(producer, onPartition(topic, 1));

      var found =
          InProcess.inParallel(
              () -> askJson(0, "find", KEYS.get(1), "-t", topic, "--all-partitions"));
      JsonNode audit = audit(0, topic, "-X", "isolation.level=read_uncommitted");
      assertThat(audit.get("records").asInt()).isEqualTo(300);
      assertThat(audit.get("splitKeys").asInt()).isZero();
      assertThat(findings(audit)).contains("open-transaction");
      assertThat(found.join().get("records")).hasSize(1);
      producer.abortTransaction();
    }
  }

  @Test
  void endsOnPartitionsThatAreEmptyOrHoldOnlyAMarker() {
    String topic = topic("hollow", 3);
    try (var producer = SharedBroker.get().producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      SharedBroker.send(producer, onPartition(topic, 0));
      SharedBroker.send(producer, onPartition(topic, 1));
      producer.commitTransaction();
    }
    Await.until(
        "the markers are written",
        () ->
            Staging.read(topic).size() == 600
                && !findings(json(ask("audit", "-t", topic, "--format", "json")).at("/topics/0"))
                    .contains("open-transaction"));
    Sandbox.get(
        SharedBroker.get()
            .admin()
            .deleteRecords(
                Map.of(
                    new TopicPartition(topic, 0),
                    RecordsToDelete.beforeOffset(300),
                    new TopicPartition(topic, 1),
                    RecordsToDelete.beforeOffset(301)))
            .all());
    JsonNode audit = audit(0, topic);
    assertThat(audit.get("records").asInt()).isZero();
    assertThat(audit.get("verdict").asText()).isEqualTo("inconclusive");
  }

  @Test
  void countsWhatCompactionLeft() {
    String topic =
        topic(
            "compacted",
            2,
            Map.of(
                "cleanup.policy",
                "compact",
                "segment.ms",
                "1000",
                "min.cleanable.dirty.ratio",
                "0"));
    // A segment rolls when a record is stamped segment.ms after its first.
    for (int hours = 5; hours > 0; hours--) {
      Staging.write(topic, KEYS, hoursAgo(hours), "v" + hours);
    }
    Await.until("all but the active segment is compacted", () -> Staging.read(topic).size() == 600);
    assertThat(audit(0, topic).get("records").asInt()).isEqualTo(600);
    JsonNode found = askJson(0, "find", KEYS.get(9), "-t", topic);
    assertThat(each(found, "records", "value")).containsExactly("v2", "v1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "snappy", "lz4", "zstd"})
  void readsEveryCodec(String codec) {
    String topic = topic(codec, 3);
    SharedBroker.send(
        Map.of("compression.type", codec),
        KEYS.stream()
            .map(
                key ->
                    new ProducerRecord<>(
                        topic, bytes(key), bytes(key.repeat(key.endsWith("7") ? 500 : 1))))
            .toList());
    JsonNode audit = audit(0, topic);
    assertThat(audit.get("keys").asInt()).isEqualTo(300);
    assertThat(writers(audit)).containsExactly("murmur2:3");
    assertThat(each(askJson(0, "find", KEYS.get(7), "-t", topic), "records", "value"))
        .containsExactly(KEYS.get(7).repeat(500));
  }

  @Test
  void aTimeWindowHoldsEveryRecordStampedInItWhereverItLies() {
    String topic = topic("backdated", 3);
    try (var producer = SharedBroker.get().producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      for (int hours : new int[] {9, 5, 1, 8, 4, 2}) {
        producer.beginTransaction();
        long time = hoursAgo(hours);
        SharedBroker.send(
            producer,
            KEYS.stream()
                .map(key -> new ProducerRecord<>(topic, null, time, bytes(key), bytes("v")))
                .toList());
        producer.commitTransaction();
      }
    }
    Await.until(
        "the last commit is visible", () -> audit(0, topic).get("records").asInt() == 1_800);
    JsonNode audit =
        audit(0, topic, "--since", "6h", "--until", Instant.ofEpochMilli(hoursAgo(3)).toString());
    assertThat(audit.get("records").asInt()).isEqualTo(600);
    assertThat(findings(audit)).contains("partial");
    assertThat(audit(0, topic, "--since", "2999-01-01").get("records").asInt()).isZero();
  }

  @Test
  void aSampleIsTheNewestRecordsOfEachPartition() {
    String topic = topic("sampled", 3);
    Staging.send(300, i -> new ProducerRecord<>(topic, i % 3, null, bytes("v")));
    SharedBroker.write(topic, KEYS);
    JsonNode audit = audit(0, topic, "--sample", "50");
    assertThat(audit.get("keys").asInt()).isEqualTo(150);
    assertThat(audit.get("nullKeys").asInt()).isZero();
    assertThat(prose(ask("audit", "-t", topic, "--sample", "50"))).contains("PARTIAL");
  }

  @Test
  void keysStayTextInTheReportAndTheKeyList(@TempDir Path directory) throws IOException {
    String topic = topic("escapes", 3);
    SharedBroker.write(topic, KEYS);
    Staging.send(2, i -> new ProducerRecord<>(topic, i, bytes("=1+1\033[2J"), bytes("v")));
    Path keys = directory.resolve("keys.csv");
    assertThat(prose(ask("audit", "-t", topic, "--keys-out", keys.toString())))
        .contains("=1+1\\x1b[2J")
        .doesNotContain("\033");
    assertThat(Files.readString(keys)).contains("'=1+1").doesNotContain("\033");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-t a --since yesterday | --since takes a time",
        "-t a --since 1h --until 2h | must be earlier",
        "-t a --sample 0 | at least 1",
        "-t a --sample 5 --until 1h | cannot go with --until",
        "-t a -X novalue | name=value",
        "-t a -X security.protocol=TLS | security.protocol",
        "-t a --command-config no-such.properties | no-such.properties",
        "-t * | regular expression",
        "-t nothing-.* | No topic"
      })
  void badFlagsGetOneSentence(String flags, String expected) {
    assertThat(ask("audit", flags.split(" ", -1)).expectExit(2).err())
        .contains(expected)
        .hasLineCount(1);
  }

  private static List<ProducerRecord<byte[], byte[]>> onPartition(String topic, int partition) {
    return KEYS.stream()
        .map(key -> new ProducerRecord<>(topic, partition, bytes(key), bytes("v")))
        .toList();
  }
}

package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.ask;
import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.prose;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.ForeignWriter;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real producers on one topic, and what audit, find and skew say of who wrote. */
class OriginsIT {
  private static final int COUNT = 12;

  @Test
  void fourRealClientsAreToldApart() {
    String topic = SharedBroker.topic("clients", COUNT, Map.of());
    String server = SharedBroker.bootstrapServers();
    send(topic, customers(0, 400), key -> null, "checkout");
    try (Producer<byte[], byte[]> producer =
        SharedBroker.get().producer(Map.of("transactional.id", topic + "-billing"))) {
      producer.initTransactions();
      producer.beginTransaction();
      SharedBroker.send(
          producer, List.of(new ProducerRecord<>(topic, bytes("cust-1"), bytes("v"))));
      producer.commitTransaction();
    }
    ForeignWriter.KCAT.write(server, topic, customers(0, 90));
    ForeignWriter.SARAMA.write(server, topic, customers(100, 160));
    ForeignWriter.KAFKAJS.write(server, topic, customers(200, 230));

    JsonNode audit = InProcess.audit(1, topic);

    assertThat(audit.get("originBy").asText()).isEqualTo("producer");
    assertThat(each(audit, "origins", "records")).containsExactly("90", "60", "400", "30", "1");
    assertThat(each(audit, "origins", "scheme").subList(0, 4))
        .containsExactly("crc32", "fnv1a-abs", "murmur2", "murmur2");
    assertThat(each(audit, "origins", "clientHint"))
        .zipSatisfy(
            List.of("librdkafka", "Sarama", "Java", "KafkaJS", "Java"),
            (hint, client) -> assertThat(hint).startsWith(client));
    assertThat(each(audit, "origins", "transactionalId"))
        .containsExactly("null", "null", "null", "null", topic + "-billing");
    assertThat(audit.at("/origins/0/misplacedRecords").asLong())
        .isEqualTo(misplacedByLibrdkafka(customers(0, 90)).size());
    assertThat(
            audit.at("/origins/0/misplacedRecords").asLong()
                + audit.at("/origins/1/misplacedRecords").asLong())
        .isEqualTo(audit.get("misplacedRecords").asLong());
    assertThat(audit.at("/origins/2/producerId").asLong())
        .isEqualTo(producerIdOf(topic, "cust-399"));
    assertThat(audit.get("telltale").isNull()).isTrue();
    assertThat(prose(ask("audit", "-t", topic)))
        .contains("WHO ", "no producer id (like Sarama)", "FIND ");
  }

  @Test
  void kcatsHeaderIsTheTelltale() {
    String topic = SharedBroker.topic("telltale", COUNT, Map.of());
    send(topic, customers(0, 400), key -> null, "checkout");
    Run.of(
            Programs.require("kcat").toString(),
            "-P",
            "-b",
            SharedBroker.bootstrapServers(),
            "-t",
            topic,
            "-K",
            ":",
            "-z",
            "gzip",
            "-H",
            "service=refund-svc",
            "-H",
            "authorization=hunter2")
        .stdin(
            customers(0, 90).stream()
                .map(key -> key + ":" + "v".repeat(200) + "\n")
                .collect(joining()))
        .finish()
        .expectExit(0);
    List<String> misplaced = misplacedByLibrdkafka(customers(0, 90));

    assertThat(prose(ask("audit", "-t", topic).expectExit(1)))
        .contains(
            "WHO All "
                + misplaced.size()
                + " misplaced records have header service=refund-svc, and everything with that"
                + " header is placed by crc32.",
            "(like librdkafka)")
        .doesNotContain("hunter2");
    assertThat(prose(ask("find", misplaced.get(0), "-t", topic)))
        .containsOnlyOnce(" MISPLACED header")
        .doesNotContain("hunter2");
    JsonNode found = askJson(0, "find", misplaced.get(0), "-t", topic);
    assertThat(each(found, "records", "misplaced")).containsExactly("false", "true");
    assertThat(found.at("/records/1/producerId").isNull()).isTrue();
    assertThat(
            each(
                askJson(0, "find", misplaced.get(0), "-t", topic, "--expect", "librdkafka"),
                "records",
                "misplaced"))
        .containsExactly("true", "false");
  }

  @Test
  void theListOfKeysPointsToEachMisplacedRecord(@TempDir Path directory) throws IOException {
    String topic = SharedBroker.topic("listed", COUNT, Map.of());
    send(topic, customers(0, 400), key -> null, "checkout");
    send(topic, customers(0, 50), Traffic.librdkafka(COUNT)::applyAsInt, "refund-svc");
    send(topic, customers(0, 400), key -> null, "checkout");
    Path keys = directory.resolve("keys.csv");

    ask("audit", "-t", topic, "--keys-out", keys.toString()).expectExit(1);

    JsonNode refunds = askJson(0, "find", "-t", topic, "--where", "header:service=refund-svc");
    assertThat(
            Files.readAllLines(keys).stream()
                .skip(1)
                .map(line -> line.replaceAll(",.*,(\\d+,\\d+)$", ",$1")))
        .hasSize(misplacedByLibrdkafka(customers(0, 50)).size())
        .hasSameElementsAs(
            refunds
                .get("records")
                .valueStream()
                .filter(record -> record.get("misplaced").asBoolean())
                .map(
                    record ->
                        record.get("key").asText()
                            + ","
                            + record.get("partition")
                            + ","
                            + record.get("offset"))
                .toList());
  }

  @Test
  void aFieldOfTheValueFindsGroupsAndKeysRecords() {
    String topic = SharedBroker.topic("orders", COUNT, Map.of());
    List<ProducerRecord<byte[], byte[]>> orders = new ArrayList<>();
    for (int i = 0; i < 600; i++) {
      String customer = i % 2 == 0 ? "acme" : "cust-" + i % 50;
      orders.add(
          new ProducerRecord<>(
              topic,
              bytes("order-" + i),
              bytes("{\"n\": %s, \"buyer\": {\"id\": \"%s\"}}".formatted(i, customer))));
    }
    orders.add(new ProducerRecord<>(topic, null, bytes("{\"buyer\": {\"id\": \"cust-7\"}}")));
    orders.add(new ProducerRecord<>(topic, bytes("order-0"), bytes("not JSON")));
    orders.add(new ProducerRecord<>(topic, bytes("order-1"), null));
    try (Producer<byte[], byte[]> producer = SharedBroker.get().producer()) {
      SharedBroker.send(producer, orders);
    }

    JsonNode found = askJson(0, "find", "-t", topic, "--where", "value:/buyer/id=cust-7");
    assertThat(each(found, "records", "key")).hasSize(13).contains("order-7", "order-557", "null");
    assertThat(InProcess.findings(found)).containsExactly("across-partitions");
    assertThat(
            ask("find", "-t", topic, "--where", "value:/buyer/id=cust-7", "--format", "csv")
                .out()
                .lines())
        .hasSize(14);
    assertThat(
            each(
                askJson(
                    0,
                    "find",
                    "-t",
                    topic,
                    "--where",
                    "value:/buyer/id=cust-7",
                    "--where",
                    "value:/n=57"),
                "records",
                "key"))
        .containsExactly("order-57");
    ask("find", "order-8", "-t", topic, "--where", "value:/buyer/id=cust-7").expectExit(1);
    assertThat(InProcess.findings(askJson(1, "find", "-t", topic, "--where", "value:/byer=7")))
        .containsExactly("field-missing");

    JsonNode skew = askJson(0, "skew", "-t", topic, "--key-from", "value:/buyer/id");
    assertThat(skew.get("cause").asText()).isEqualTo("hot-key");
    assertThat(skew.at("/hotKeys/0/key").asText()).isEqualTo("acme");
    assertThat(skew.at("/hotKeys/0/records").asLong()).isEqualTo(300);
    assertThat(skew.get("busiestPartition").asInt())
        .isEqualTo(Traffic.java(COUNT).applyAsInt(bytes("acme")));
    assertThat(InProcess.message(skew, "field-missing")).startsWith("2 of 603 records");
    assertThat(ask("skew", "-t", topic, "--key-from", "header:tenant").expectExit(2).err())
        .contains("No record has header:tenant");

    assertThat(
            InProcess.audit(0, topic, "--by", "value:/buyer/id").at("/origins/0/origin").asText())
        .isEqualTo("acme");
    assertThat(ask("audit", "-t", topic, "--by", "buyer").expectExit(2).err())
        .contains("header:NAME");
  }

  private static long producerIdOf(String topic, String key) {
    TopicPartition partition =
        new TopicPartition(topic, Traffic.java(COUNT).applyAsInt(bytes(key)));
    return Sandbox.get(
            SharedBroker.get()
                .admin()
                .describeProducers(List.of(partition))
                .partitionResult(partition))
        .activeProducers()
        .stream()
        .mapToLong(ProducerState::producerId)
        .min()
        .orElseThrow();
  }

  private static void send(
      String topic, List<String> keys, Function<byte[], Integer> partition, String service) {
    try (Producer<byte[], byte[]> producer = SharedBroker.get().producer()) {
      SharedBroker.send(
          producer,
          keys.stream()
              .map(
                  key -> {
                    var record =
                        new ProducerRecord<>(
                            topic, partition.apply(bytes(key)), bytes(key), bytes("v"));
                    record.headers().add("service", bytes(service));
                    return record;
                  })
              .toList());
    }
  }

  private static List<String> misplacedByLibrdkafka(List<String> keys) {
    return keys.stream()
        .filter(
            key ->
                Traffic.java(COUNT).applyAsInt(bytes(key))
                    != Traffic.librdkafka(COUNT).applyAsInt(bytes(key)))
        .toList();
  }

  private static List<String> customers(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "cust-" + i).toList();
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}

package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.ask;
import static dev.kpart.cli.internal.InProcess.audit;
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
import dev.kpart.testkit.internal.ForeignWriter;
import dev.kpart.testkit.internal.SharedBroker;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each cause that the audit names, staged by real clients. */
class AuditCausesIT {
  private static final List<String> KEYS = customers(0, 1_000);

  @Test
  void oneJavaWriterIsHealthy() {
    String topic = topic("healthy", 12);
    SharedBroker.write(topic, KEYS);
    SharedBroker.write(topic, KEYS);
    JsonNode audit = audit(0, topic);
    assertThat(audit.get("verdict").asText()).isEqualTo("ok");
    assertThat(writers(audit)).containsExactly("murmur2:12");
    assertThat(audit.get("records").asInt()).isEqualTo(2_000);
    assertThat(audit.get("keys").asInt()).isEqualTo(1_000);
  }

  @ParameterizedTest
  @CsvSource({"KCAT, crc32", "SARAMA, fnv1a-abs", "KAFKAJS_LEGACY, kafkajs-legacy"})
  void namesAnotherClientBesideJava(ForeignWriter client, String scheme) {
    String topic = topic("mixed", 12);
    SharedBroker.write(topic, KEYS);
    client.write(SharedBroker.bootstrapServers(), topic, customers(800, 1_100));
    JsonNode audit = audit(1, topic);
    assertThat(writers(audit)).containsExactly("murmur2:12", scheme + ":12");
    assertThat(findings(audit)).contains("mixed-schemes");
    assertThat(audit.get("splitKeys").asInt())
        .isPositive()
        .isEqualTo(Staging.splitKeys(topic).size());
    assertThat(audit.get("unexplainedKeys").asInt()).isZero();
  }

  @Test
  void kafkaJsAgreesWithJavaByDefault() {
    String topic = topic("kafkajs", 12);
    SharedBroker.write(topic, KEYS);
    ForeignWriter.KAFKAJS.write(SharedBroker.bootstrapServers(), topic, KEYS);
    JsonNode audit = audit(0, topic);
    assertThat(writers(audit)).containsExactly("murmur2:12");
    assertThat(audit.get("records").asInt()).isEqualTo(2_000);
  }

  @Test
  void findsAWriterOfTwentyKeysAmongTwentyThousand() {
    String topic = topic("minority", 12);
    SharedBroker.write(topic, customers(0, 20_000));
    ForeignWriter.KCAT.write(SharedBroker.bootstrapServers(), topic, customers(500, 520));
    assertThat(writers(audit(1, topic))).containsExactly("murmur2:12", "crc32:12");
  }

  @Test
  void datesEachGrowthAmongOtherClients() {
    String topic = topic("grown", 3);
    long start = hoursAgo(9);
    Staging.write(topic, KEYS, start, "a");
    SharedBroker.get().growTopic(topic, 6);
    Staging.write(topic, KEYS, start + 3 * Staging.HOUR, "b");
    SharedBroker.get().growTopic(topic, 12);
    SharedBroker.write(topic, KEYS);
    ForeignWriter.KCAT.write(SharedBroker.bootstrapServers(), topic, customers(0, 200));
    JsonNode audit = audit(1, topic);
    assertThat(writers(audit)).containsExactly("murmur2:3", "murmur2:6", "murmur2:12", "crc32:12");
    assertThat(findings(audit)).contains("grown", "mixed-schemes");
    assertThat(Instant.parse(audit.at("/writers/1/from").asText()).toEpochMilli() - start)
        .isBetween(3 * Staging.HOUR, 3 * Staging.HOUR + 1_000);
    assertThat(audit.get("splitKeys").asInt()).isEqualTo(Staging.splitKeys(topic).size());
    assertThat(prose(ask("audit", "-t", topic))).contains("3 -> 6", "6 -> 12");
  }

  @Test
  void growthFromOnePartitionIsNotPinning() {
    String topic = topic("from-one", 1);
    Staging.write(topic, KEYS, hoursAgo(2), "a");
    SharedBroker.get().growTopic(topic, 4);
    Staging.write(topic, KEYS, hoursAgo(1), "b");
    JsonNode audit = audit(1, topic);
    assertThat(writers(audit)).containsExactly("murmur2:1", "murmur2:4");
    assertThat(findings(audit)).contains("grown").doesNotContain("pinned-partition");
  }

  @ParameterizedTest
  @CsvSource({
    "partitioner.class, org.apache.kafka.clients.producer.RoundRobinPartitioner",
    "partitioner.ignore.keys, true"
  })
  void seesThatKeysAreIgnored(String setting, String value) {
    String topic = topic("ignored", 6);
    SharedBroker.send(
        Map.of(setting, value, "batch.size", 1_024),
        IntStream.range(0, 5_000)
            .mapToObj(i -> new ProducerRecord<>(topic, bytes(KEYS.get(i % 997)), bytes("v")))
            .toList());
    JsonNode audit = audit(1, topic);
    assertThat(findings(audit)).contains("keys-ignored");
    assertThat(writers(audit)).isEmpty();
    assertThat(prose(ask("audit", "-t", topic))).contains("FIX");
  }

  @Test
  void seesEverythingPinnedToOnePartition() {
    String topic = topic("pinned", 6);
    Staging.send(1_000, i -> new ProducerRecord<>(topic, 0, bytes(KEYS.get(i)), bytes("v")));
    JsonNode audit = json(ask("audit", "-t", topic, "--format", "json")).at("/topics/0");
    assertThat(findings(audit)).contains("pinned-partition");
    assertThat(writers(audit)).isEmpty();
    assertThat(prose(ask("audit", "-t", topic))).contains("partition 0");
  }

  @Test
  void seesIdModuloCountAsACustomPlacement() {
    String topic = topic("modulo", 8);
    Staging.send(
        2_000, i -> new ProducerRecord<>(topic, i % 8, bytes(KEYS.get(i % 1_000)), bytes("v")));
    JsonNode audit = audit(0, topic);
    assertThat(findings(audit)).contains("custom-placement");
    assertThat(writers(audit)).isEmpty();
    assertThat(audit.get("splitKeys").asInt()).isZero();
  }

  @Test
  void twoKeysAreTooLittleEvidence() {
    String topic = topic("tiny", 12);
    SharedBroker.write(topic, customers(0, 2));
    JsonNode audit = audit(0, topic);
    assertThat(audit.get("verdict").asText()).isEqualTo("inconclusive");
    assertThat(writers(audit)).isEmpty();
  }
}

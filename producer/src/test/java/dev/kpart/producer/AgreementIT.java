package dev.kpart.producer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.testkit.internal.ForeignWriter;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;

/** Real clients write the same keys to a real broker, and the audit judges the result. */
class AgreementIT {
  /** After the ordinary keys: high bytes in the tail, and a hash of 0x80000000 for each client. */
  private static final List<String> KEYS =
      Stream.concat(
              IntStream.range(0, 500).mapToObj(i -> "user-" + i),
              Stream.of(
                  "é", "café", "キー", "pub-ROBksLeq-Ggy", "pub-dem1-_wy53rt", "pub-7OmxOaS5kFnM"))
          .toList();

  @Test
  void leftAloneJavaAndKcatSplitMostKeys() {
    String topic = SharedBroker.topic("defaults", 12);
    SharedBroker.write(topic, KEYS);
    ForeignWriter.KCAT.write(SharedBroker.bootstrapServers(), topic, KEYS);
    assertThat(audit(topic).splitKeys()).isGreaterThan(400);
  }

  @Test
  void thePluginFollowsKcatOnBothClientGenerations() {
    String topic = SharedBroker.topic("as-kcat", 12);
    ForeignWriter.KCAT.write(SharedBroker.bootstrapServers(), topic, KEYS);
    PluginJar.write(3, topic, KEYS, "kpart.scheme=librdkafka");
    PluginJar.write(4, topic, KEYS, "kpart.scheme=librdkafka");
    assertNoneSplit(topic, 3, "crc32");
    assertThat(audit(topic).nullKeys()).isEqualTo(2);
  }

  @Test
  void thePluginKcatAndSaramaAgreeOnSaramasHash() {
    String topic = SharedBroker.topic("as-sarama", 12);
    ForeignWriter.SARAMA.write(SharedBroker.bootstrapServers(), topic, KEYS);
    kcat(topic, "fnv1a_random");
    PluginJar.write(4, topic, KEYS, "kpart.scheme=librdkafka", "kpart.scheme." + topic + "=sarama");
    assertNoneSplit(topic, 3, "fnv1a-abs");
  }

  @Test
  void saramaWithTheGoPortAgreesWithJavaAndKcat() throws IOException {
    String topic = SharedBroker.topic("as-java", 12);
    SharedBroker.write(topic, KEYS);
    kcat(topic, "murmur2_random");
    GoPort.write(topic, KEYS);
    assertNoneSplit(topic, 3, "murmur2");
  }

  @Test
  void noKeyMovesWhileTheOldCountIsKept() {
    String topic = SharedBroker.topic("kept", 12);
    SharedBroker.write(topic, KEYS);
    SharedBroker.get().growTopic(topic, 16);
    PluginJar.write(3, topic, KEYS, "kpart.partitions=12");
    assertNoneSplit(topic, 2, "murmur2");
  }

  @Test
  void tooManyPartitionsFailTheSendItself() {
    String topic = SharedBroker.topic("too-few", 3);
    try (var producer =
        SharedBroker.get()
            .producer(
                Map.of("partitioner.class", SchemePartitioner.class, "kpart.partitions", 12))) {
      assertThatThrownBy(
              () -> producer.send(new ProducerRecord<>(topic, new byte[1], new byte[1])).get())
          .isInstanceOf(ConfigException.class)
          .hasMessageContainingAll("kpart.partitions is 12", topic, "only 3");
    }
  }

  @Test
  void aBadSchemeStopsTheProducerFromStarting() {
    assertThatThrownBy(
            () ->
                SharedBroker.get()
                    .producer(
                        Map.of(
                            "partitioner.class", SchemePartitioner.class, "kpart.scheme", "crc")))
        .rootCause()
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("crc32");
  }

  private static void kcat(String topic, String partitioner) {
    Run.of(
            Programs.require("kcat").toString(),
            "-P",
            "-b",
            SharedBroker.bootstrapServers(),
            "-t",
            topic,
            "-K",
            "\t",
            "-X",
            "partitioner=" + partitioner)
        .stdin(String.join("\tv\n", KEYS) + "\tv\n")
        .finish()
        .expectExit(0);
  }

  private static void assertNoneSplit(String topic, int writers, String scheme) {
    TopicAudit audit = audit(topic);
    assertThat(audit.keys()).isEqualTo(KEYS.size());
    assertThat(audit.records() - audit.nullKeys()).isEqualTo((long) writers * KEYS.size());
    assertThat(audit.splitKeys()).isZero();
    assertThat(audit.writers())
        .extracting(writer -> writer.scheme() + " at " + writer.partitions())
        .containsExactly(scheme + " at 12");
  }

  private static TopicAudit audit(String topic) {
    try (Connection connection = Connection.open(SharedBroker.bootstrapServers());
        KeyTable table =
            new TopicScan(connection, TableOptions.defaults(JsonKeys.NONE)).read(topic)) {
      return AuditWording.report(AuditFacts.of(table));
    }
  }
}

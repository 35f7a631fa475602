package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.cluster.LiveAudit;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.KeyTopics;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each cause of disorder, staged with real producers. */
class OrderIT {
  private static final int KEYS = 30;

  @Test
  void twoInstancesThatRaceAreNamedByTheirProducerIds() {
    String topic = SharedBroker.topic("racing", 3);
    try (Producer<byte[], byte[]> fast = SharedBroker.get().producer();
        Producer<byte[], byte[]> slow = SharedBroker.get().producer()) {
      SharedBroker.send(fast, versions(topic, 1, 3));
      SharedBroker.send(slow, versions(topic, 2));
      SharedBroker.send(fast, versions(topic, 4));
    }

    JsonNode audit = audit(1, topic);

    assertThat(audit.at("/order/outOfOrderRecords").asInt()).isEqualTo(KEYS);
    assertThat(audit.at("/order/cause").asText()).isEqualTo("concurrent-writers");
    assertThat(message(audit, "out-of-sequence"))
        .containsPattern("producer \\d+ was overtaken by producer \\d+");
    assertThat(
            LiveAudit.of(Map.of("bootstrap.servers", SharedBroker.bootstrapServers()))
                .sequence("value:/version")
                .report(topic)
                .order()
                .outOfOrderKeys())
        .isEqualTo(KEYS);
  }

  @Test
  void findMarksTheLateRecordInEveryTopicThatAPatternMatches() {
    String stem = "wanted" + System.nanoTime();
    String raced = SharedBroker.topic(stem, 3);
    String healthy = SharedBroker.topic(stem, 2);
    SharedBroker.topic(stem, 1);
    SharedBroker.send(Map.of(), versions(raced, 1, 3));
    SharedBroker.send(Map.of(), versions(raced, 2, 3, 4));
    SharedBroker.send(Map.of(), versions(healthy, 1, 2));
    String find =
        "find %s -b %s --sequence value:/version -t "
            .formatted(
                new String(versions(raced, 1).get(0).key(), UTF_8),
                SharedBroker.bootstrapServers());

    JsonNode one = InProcess.json(InProcess.typed(find + raced + " --format json").expectExit(0));
    JsonNode all = InProcess.json(InProcess.typed(find + stem + ".* --format json").expectExit(0));

    assertThat(InProcess.each(one, "records", "order"))
        .containsExactly("in-order", "in-order", "out-of-order", "repeated", "in-order");
    assertThat(one.at("/order/outOfOrderRecords").asInt()).isEqualTo(1);
    assertThat(InProcess.each(all, "topics", "matched")).containsExactlyInAnyOrder("5", "2", "0");
    String text = InProcess.typed(find + stem + ".*").out();
    assertThat(text).contains("7 records in 2 of the 3 topics", "OUT OF ORDER", "REPEATED");
  }

  @Test
  void aJobThatSendsATopicsRecordsAgainIsAReplay() {
    String topic = SharedBroker.topic("replayed", 1);
    SharedBroker.send(Map.of(), versions(topic, 1, 2, 3));
    String kcat = Programs.require("kcat").toString();
    String server = SharedBroker.bootstrapServers();
    String stretch =
        Run.of(kcat, "-C", "-b", server, "-t", topic, "-K", "\t", "-o", "" + KEYS, "-e", "-q")
            .finish()
            .expectExit(0)
            .out();
    Run.of(kcat, "-P", "-b", server, "-t", topic, "-K", "\t").stdin(stretch).finish().expectExit(0);

    JsonNode order = audit(1, topic).get("order");

    assertThat(order.get("cause").asText()).isEqualTo("replay");
    assertThat(order.get("repeatedRecords").asInt()).isEqualTo(KEYS);
  }

  @Test
  void anAbortedTransactionThatIsTriedAgainIsInOrder() {
    String topic = SharedBroker.topic("aborted", 2);
    try (Producer<byte[], byte[]> producer =
        SharedBroker.get().producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      SharedBroker.send(producer, versions(topic, 1, 2));
      producer.abortTransaction();
      producer.beginTransaction();
      SharedBroker.send(producer, versions(topic, 1, 2, 3));
      producer.commitTransaction();
    }
    Await.until("it is committed", () -> audit(0, topic).get("records").asInt() == 3 * KEYS);

    assertThat(audit(0, topic).get("summary").asText())
        .endsWith("no record is out of order by value:/version");
  }

  /** The producer gives up on a broker that does not answer, drops the connection and retries. */
  @Tag("slow")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void retriesAfterADroppedConnectionBreakOrderOnlyWithoutIdempotence(boolean idempotent) {
    Sandbox broker = SpareBroker.get();
    String topic = Traffic.on(broker, 1, Map.of()).topic;
    Map<String, Object> settings =
        Map.of(
            "enable.idempotence",
            idempotent,
            "request.timeout.ms",
            1_000,
            "linger.ms",
            0,
            "batch.size",
            1_000);
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(settings)) {
      SharedBroker.send(producer, versions(topic, 1));
      broker.freeze(0);
      try {
        // Batches that were all made within one millisecond would not show which came first.
        long time = System.currentTimeMillis();
        for (ProducerRecord<byte[], byte[]> record : versions(topic, 2, 3, 4)) {
          assertThat(
                  producer.send(
                      new ProducerRecord<>(topic, null, ++time, record.key(), record.value())))
              .isNotNull();
        }
        Await.until(
            "it has retried",
            () ->
                producer.metrics().entrySet().stream()
                    .anyMatch(
                        metric ->
                            metric.getKey().name().equals("record-retry-total")
                                && (double) metric.getValue().metricValue() > 0));
      } finally {
        broker.thaw(0);
      }
    }

    JsonNode order =
        KeyTopics.parse(
                InProcess.run(
                        List.of(
                            "audit",
                            "-b",
                            broker.bootstrapServers(),
                            "-t",
                            topic,
                            "--sequence",
                            "value:/version",
                            "--format",
                            "json"))
                    .out())
            .at("/topics/0/order");

    assertThat(order.get("cause").textValue()).isEqualTo(idempotent ? null : "retries");
  }

  static List<ProducerRecord<byte[], byte[]>> versions(String topic, int... versions) {
    return IntStream.of(versions)
        .boxed()
        .flatMap(
            version ->
                Staging.customers(0, KEYS).stream()
                    .map(
                        key ->
                            new ProducerRecord<>(
                                topic,
                                key.getBytes(UTF_8),
                                ("{\"version\":" + version + "}").getBytes(UTF_8))))
        .toList();
  }

  private static JsonNode audit(int exit, String topic) {
    return askJson(exit, "audit", "-t", topic, "--sequence", "value:/version").at("/topics/0");
  }
}

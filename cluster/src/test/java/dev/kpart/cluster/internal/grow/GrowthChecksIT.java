package dev.kpart.cluster.internal.grow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class GrowthChecksIT {
  private static final Connection CONNECTION = Connection.open(SharedBroker.bootstrapServers());

  @AfterAll
  static void close() {
    CONNECTION.close();
  }

  @Test
  void namesGroupsThatAreBehindAndTheTopicsThatTheyMayJoin() {
    String orders = SharedBroker.topic("orders", 3);
    String payments = SharedBroker.topic("payments", 3);
    String rates = SharedBroker.topic("rates", 1);
    SharedBroker.write(orders, List.of("KH01", "KH03", "KH05", "KH07")); // On p0, p0, p1 and p2.
    String billing = SharedBroker.uniqueName("billing");
    String archive = SharedBroker.uniqueName("archive");
    String stranger = SharedBroker.uniqueName("stranger");
    SharedBroker.commit(billing, orders, Map.of(0, 1L, 1, 1L));
    SharedBroker.commit(billing, payments, Map.of(0, 0L));
    SharedBroker.commit(archive, orders, Map.of(0, 2L, 1, 1L, 2, 1L));
    SharedBroker.commit(archive, rates, Map.of(0, 0L));
    String twin = SharedBroker.uniqueName("twin");
    SharedBroker.commit(twin, orders, Map.of(0, 2L, 1, 1L, 2, 1L));
    SharedBroker.commit(twin, payments, Map.of(0, 0L));
    SharedBroker.commit(stranger, payments, Map.of(0, 0L));
    SharedBroker.get().createTopic(billing + "-totals-changelog", 3);

    List<Finding> findings = GrowthChecks.run(CONNECTION, orders);

    assertThat(message(findings, "group-lag"))
        .contains("1 group is behind", billing + "\" by 2 offsets")
        .doesNotContain(archive);
    assertThat(message(findings, "group-may-skip")).contains(billing, archive);
    assertThat(message(findings, "copartitioned-topics")).contains(billing, twin, payments);
    assertThat(message(findings, "other-topics")).contains(archive, rates);
    assertThat(message(findings, "streams-application")).contains("-totals-changelog");
    assertThat(message(findings, "producers-keep-old-count")).contains("1 idempotent producer;");
    assertThat(findings.toString()).doesNotContain(stranger);
    assertThat(CONNECTION.describe(orders).partitions()).isEqualTo(3);
  }

  @Test
  void findsARunningGroupThatHasCommittedNothing() {
    String topic = SharedBroker.topic("events", 2);
    assertThat(GrowthChecks.run(CONNECTION, topic))
        .extracting(Finding::code)
        .containsExactly("no-groups", "producers-keep-old-count");

    String group = SharedBroker.uniqueName("fresh");
    try (var consumer =
        CONNECTION.consumer(
            CONNECTION.describe(topic),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer(),
            Map.of("group.id", group, "auto.offset.reset", "latest"))) {
      consumer.subscribe(List.of(topic));
      Await.until(
          "the consumer has partitions",
          () -> consumer.poll(Duration.ofMillis(50)).isEmpty() && !consumer.assignment().isEmpty());

      List<Finding> findings = GrowthChecks.run(CONNECTION, topic);

      assertThat(message(findings, "group-may-skip")).contains(group);
      assertThat(findings).extracting(Finding::code).contains("no-lag");
    }
  }

  private static String message(List<Finding> findings, String code) {
    List<Finding> matching = findings.stream().filter(f -> f.code().equals(code)).toList();
    assertThat(matching).as(code + " in " + findings).hasSize(1);
    return matching.get(0).message();
  }
}

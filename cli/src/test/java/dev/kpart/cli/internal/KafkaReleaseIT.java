package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.KafkaRelease;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The brokers that other tests rely on are what they claim to be, and fail as they are told to. */
@Tag("slow")
class KafkaReleaseIT {
  @ParameterizedTest
  @CsvSource({"V2_8_2, 2.8-IV1, true", "V3_9_1, 3.9-IV0, false"})
  void anOlderBrokerKeepsItsTransactionsThroughAKillAndAStop(
      KafkaRelease release, String protocol, boolean zooKeeper) {
    List<ProcessHandle> others = ProcessHandle.current().children().toList();
    try (Sandbox sandbox =
        release.builder().property("broker.session.timeout.ms", "2000").start()) {
      sandbox.createTopic("orders", 2);
      ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, "0");
      Config config =
          Sandbox.get(sandbox.admin().describeConfigs(List.of(broker)).all()).get(broker);
      assertThat(config.get("inter.broker.protocol.version").value()).isEqualTo(protocol);
      assertThat(config.get("zookeeper.connect").value() != null).isEqualTo(zooKeeper);
      assertThat(config.get("broker.session.timeout.ms").value()).isEqualTo("2000");
      assertThat(childrenBesides(others).get(0).info().commandLine().orElseThrow())
          .contains("kafka_2.13-" + release + ".jar");
      Traffic traffic = new Traffic(sandbox, "orders", 1);
      commitTenRecords(traffic);

      sandbox.kill(0);
      Instant killed = Instant.now();
      sandbox.restart(0);
      commitTenRecords(traffic);
      assertThat(Duration.between(killed, Instant.now())).isLessThan(Duration.ofMinutes(1));
      sandbox.stop(0);
      assertThat(childrenBesides(others)).isEmpty();
      sandbox.restart(0);

      assertThat(MigrationChecker.read(sandbox, "orders", "read_committed")).hasSize(20);
    }
    assertThat(childrenBesides(others)).isEmpty();
  }

  @Test
  void aFrozenBrokerAnswersOnceThawedAndIsRemovedOnClose() throws Exception {
    List<ProcessHandle> others = ProcessHandle.current().children().toList();
    try (Sandbox sandbox = KafkaRelease.V4_3_1.builder().start()) {
      sandbox.createTopic("orders", 1);
      sandbox.freeze(0);
      var topics = sandbox.admin().listTopics().names();
      assertThatThrownBy(() -> topics.get(1, SECONDS)).isInstanceOf(TimeoutException.class);
      sandbox.thaw(0);
      assertThat(topics.get()).containsExactly("orders");
      sandbox.freeze(0);
    }
    assertThat(childrenBesides(others)).isEmpty();
  }

  @Test
  void theNewestBrokerLoadsPoliciesFromTheTests() {
    try (Sandbox sandbox =
        KafkaRelease.V4_3_1
            .builder()
            .property("create.topic.policy.class.name", NoCompaction.class.getName())
            .property("alter.config.policy.class.name", NoCompaction.class.getName())
            .start()) {
      sandbox.createTopic("orders", 1);
      var compact =
          new AlterConfigOp(new ConfigEntry("cleanup.policy", "compact"), AlterConfigOp.OpType.SET);
      var orders = new ConfigResource(ConfigResource.Type.TOPIC, "orders");

      assertThatThrownBy(() -> sandbox.createTopic("users", 1, Map.of("cleanup.policy", "compact")))
          .hasMessageContaining("no compaction here");
      assertThatThrownBy(
              () ->
                  Sandbox.get(
                      sandbox
                          .admin()
                          .incrementalAlterConfigs(Map.of(orders, List.of(compact)))
                          .all()))
          .hasMessageContaining("no compaction here");
    }
  }

  private static void commitTenRecords(Traffic traffic) {
    try (var producer = traffic.add(10, java(2)).sendUncommitted()) {
      producer.commitTransaction();
    }
  }

  private static List<ProcessHandle> childrenBesides(List<ProcessHandle> others) {
    List<ProcessHandle> children = new ArrayList<>(ProcessHandle.current().children().toList());
    children.removeAll(others);
    return children;
  }

  /** Runs in the broker. */
  public static final class NoCompaction implements CreateTopicPolicy, AlterConfigPolicy {
    @Override
    public void validate(CreateTopicPolicy.RequestMetadata request) {
      check(request.configs());
    }

    @Override
    public void validate(AlterConfigPolicy.RequestMetadata request) {
      check(request.configs());
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}

    private static void check(Map<String, String> configs) {
      if ("compact".equals(configs.get("cleanup.policy"))) {
        throw new PolicyViolationException("no compaction here");
      }
    }
  }
}

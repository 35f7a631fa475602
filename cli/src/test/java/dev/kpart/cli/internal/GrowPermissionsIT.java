package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

/** A missing permission must show before the partitions are added, and never after. */
class GrowPermissionsIT {

  private static final SecurityProtocol SASL = SecurityProtocol.SASL_PLAINTEXT;

  @Test
  void namesEachMissingPermissionAndGrowsWithJustThose() {
    try (Sandbox sandbox = Sandbox.builder().secure().start()) {
      sandbox.createTopic("orders", 1);
      Sandbox.get(
          sandbox
              .admin()
              .alterConsumerGroupOffsets(
                  "billing", Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(0)))
              .all());
      grant(sandbox, ResourceType.TOPIC, "orders", AclOperation.DESCRIBE);

      assertNeeds(sandbox, "Describe on the cluster");
      grant(sandbox, ResourceType.CLUSTER, "kafka-cluster", AclOperation.DESCRIBE);
      assertNeeds(sandbox, "Read on the topic");
      grant(sandbox, ResourceType.TOPIC, "orders", AclOperation.READ);
      assertNeeds(sandbox, "Alter on the topic");
      grant(sandbox, ResourceType.TOPIC, "orders", AclOperation.ALTER);
      assertNeeds(sandbox, "DescribeConfigs on the topic");
      grant(sandbox, ResourceType.TOPIC, "orders", AclOperation.DESCRIBE_CONFIGS);
      assertNeeds(sandbox, "Describe on the group");
      grant(sandbox, ResourceType.GROUP, "billing", AclOperation.DESCRIBE);
      assertNeeds(sandbox, "Read on group \"billing\"");
      grant(sandbox, ResourceType.GROUP, "billing", AclOperation.READ);

      sandbox.createTopic("hidden", 1);
      try (var unrelated = member(sandbox, "unrelated", "hidden", "consumer");
          var billing = member(sandbox, "billing", "orders", "classic")) {
        grant(
            sandbox,
            ResourceType.GROUP,
            unrelated.groupMetadata().groupId(),
            AclOperation.DESCRIBE);
        assertThat(grow(sandbox).expectExit(2).err())
            .contains(billing.groupMetadata().groupId() + "\" has members", "kpart-grow-");
        grant(sandbox, ResourceType.TRANSACTIONAL_ID, "kpart-grow-orders", AclOperation.WRITE);
        grant(
            sandbox, ResourceType.TRANSACTIONAL_ID, "kpart-grow-orders-probe", AclOperation.WRITE);

        assertThat(grow(sandbox).expectExit(0).out()).contains("could not be recorded");
      }
      assertThat(Growing.partitions(sandbox, "orders")).isEqualTo(2);
      assertThat(
              Sandbox.get(
                  sandbox
                      .admin()
                      .listConsumerGroupOffsets("billing")
                      .partitionsToOffsetAndMetadata()))
          .containsKey(new TopicPartition("orders", 1));
    }
  }

  private static KafkaConsumer<String, String> member(
      Sandbox sandbox, String group, String topic, String protocol) {
    var consumer =
        new KafkaConsumer<>(
            Map.<String, Object>of(
                "bootstrap.servers",
                sandbox.bootstrapServers(),
                "group.id",
                group,
                "group.protocol",
                protocol),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.subscribe(List.of(topic));
    Await.until(
        "it has joined",
        () -> consumer.poll(Duration.ofMillis(50)).isEmpty() && !consumer.assignment().isEmpty());
    return consumer;
  }

  private static void assertNeeds(Sandbox sandbox, String permission) {
    assertThat(grow(sandbox).expectExit(3).err()).contains(permission);
    assertThat(Growing.partitions(sandbox, "orders")).isEqualTo(1);
  }

  private static Run.Result grow(Sandbox sandbox) {
    List<String> line = new ArrayList<>(List.of("grow", "-b", sandbox.bootstrapServers(SASL)));
    line.addAll(
        List.of(
            "-t",
            "orders",
            "--to",
            "2",
            "--execute",
            "--settle",
            "1ms",
            "--timeout",
            "2m",
            "--wait",
            "0s"));
    sandbox
        .clientProperties(SASL, "reader")
        .forEach((name, value) -> line.addAll(List.of("-X", name + "=" + value)));
    return InProcess.run(line);
  }

  private static void grant(
      Sandbox sandbox, ResourceType type, String name, AclOperation operation) {
    AclBinding acl =
        new AclBinding(
            new ResourcePattern(type, name, PatternType.LITERAL),
            new AccessControlEntry("User:reader", "*", operation, AclPermissionType.ALLOW));
    Sandbox.get(sandbox.admin().createAcls(List.of(acl)).all());
    Await.until(
        "the grant applies",
        () -> !Sandbox.get(sandbox.admin().describeAcls(acl.toFilter()).values()).isEmpty());
  }
}

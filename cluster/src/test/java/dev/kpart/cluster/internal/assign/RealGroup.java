package dev.kpart.cluster.internal.assign;

import dev.kpart.internal.assign.Assignor;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Real consumers in a group on the shared broker. They are polled by the test's own thread. */
final class RealGroup implements AutoCloseable {
  final String id = SharedBroker.uniqueName("assign-group");

  private final String setting;
  private final boolean consumerProtocol;
  private final boolean isStatic;
  private final Map<String, KafkaConsumer<byte[], byte[]>> consumers = new TreeMap<>();
  private int revoked;

  /** Configured with the very line that kpart recommends. */
  RealGroup(Assignor assignor, boolean isStatic) {
    this(assignor.setting(), assignor.runsInBroker(), isStatic);
  }

  RealGroup(String setting, boolean consumerProtocol, boolean isStatic) {
    this.setting = setting;
    this.consumerProtocol = consumerProtocol;
    this.isStatic = isStatic;
  }

  void start(String name, Collection<String> topics) {
    Map<String, Object> properties =
        new HashMap<>(
            Map.of(
                "bootstrap.servers",
                SharedBroker.bootstrapServers(),
                "group.id",
                id,
                "client.id",
                name,
                "enable.auto.commit",
                false,
                "enable.metrics.push",
                false,
                "metadata.max.age.ms",
                200,
                "retry.backoff.ms",
                10,
                "fetch.max.wait.ms",
                10));
    String[] pair = setting.split("=", -1);
    properties.put(pair[0], pair[1]);
    properties.putAll(
        consumerProtocol
            ? Map.of("group.protocol", "consumer")
            : Map.of("heartbeat.interval.ms", 50));
    if (isStatic) {
      properties.put("group.instance.id", name);
    }
    KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumers.put(name, consumer);
    consumer.subscribe(
        topics,
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            revoked += consumers.containsKey(name) ? partitions.size() : 0;
          }

          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            consumer.pause(partitions);
          }
        });
  }

  void stop(String name) {
    consumers.remove(name).close();
  }

  /** Polls until the broker and the consumers agree on who owns these many partitions. */
  void settle(int partitions) {
    Await.until(
        id + " is stable",
        () -> {
          consumers.values().forEach(consumer -> consumer.poll(Duration.ZERO));
          if (owners().values().stream().mapToInt(Set::size).sum() != partitions) {
            return false;
          }
          ConsumerGroupDescription group = describe();
          Map<String, Set<String>> onBroker = new TreeMap<>();
          group
              .members()
              .forEach(
                  member ->
                      onBroker.put(
                          member.clientId(), names(member.assignment().topicPartitions())));
          return group.groupState() == GroupState.STABLE && onBroker.equals(owners());
        });
  }

  Map<String, Set<String>> owners() {
    Map<String, Set<String>> owners = new TreeMap<>();
    consumers.forEach((name, consumer) -> owners.put(name, names(consumer.assignment())));
    return owners;
  }

  /** The generation or epoch. */
  int rebalances() {
    return consumerProtocol
        ? describe().groupEpoch().orElseThrow()
        : consumers.values().stream()
            .mapToInt(consumer -> consumer.groupMetadata().generationId())
            .max()
            .orElseThrow();
  }

  /** Partitions taken from running members so far. */
  int revoked() {
    return revoked;
  }

  @Override
  public void close() {
    List.copyOf(consumers.keySet()).forEach(this::stop);
  }

  private ConsumerGroupDescription describe() {
    return Sandbox.get(SharedBroker.get().admin().describeConsumerGroups(List.of(id)).all())
        .get(id);
  }

  private static Set<String> names(Set<TopicPartition> partitions) {
    return partitions.stream().map(TopicPartition::toString).collect(Collectors.toSet());
  }
}

package dev.kpart.cli.internal;

import static dev.kpart.testkit.internal.StagedGroup.member;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import dev.kpart.testkit.internal.StagedGroup;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Groups of real consumers, each behind for one known reason. Members a and b share the topic. */
record LagScenes(String protocol, Producer<byte[], byte[]> producer) {
  /** More than a member with a limited rate can read while the test runs. */
  private static final int BACKLOG = 6_000;

  Map<String, Supplier<StagedGroup>> all() {
    return Map.of(
        "healthy",
        this::healthy,
        "hot",
        this::hotKey,
        "slow",
        this::slowMember,
        "paused",
        () -> stuck(member("b").pausesAt("poison")),
        "blocked",
        () -> stuck(member("b").blocksAt("poison")));
  }

  private StagedGroup healthy() {
    Duration interval = Duration.ofSeconds(1);
    return group(1, 2)
        .join(member("a").commitsEvery(interval), member("b").commitsEvery(interval))
        .writeEvenly(producer, 20);
  }

  private StagedGroup hotKey() {
    StagedGroup group = group(1, 4).join(member("a").rate(60), member("b").rate(60));
    int partition = group.partitionOf("b");
    preload(group.topic(), partition, i -> i % 10 == 0 ? "key-" + i : "tenant-7");
    return group.writeEvenly(producer, 10).writeTo(producer, partition, 200, i -> "tenant-7");
  }

  private StagedGroup slowMember() {
    StagedGroup group = group(1, 4).join(member("a"), member("b").rate(10));
    int first = group.partitionOf("b");
    List.of(first, first + 1)
        .forEach(partition -> preload(group.topic(), partition, i -> "key-" + i));
    return group.writeEvenly(producer, 40);
  }

  private StagedGroup stuck(StagedGroup.Member b) {
    StagedGroup group = group(1, 4).join(member("a"), b);
    int partition = group.partitionOf("b");
    preload(group.topic(), partition, i -> i == 17 ? "poison" : "key-" + i);
    Await.until("the member has reached the bad record", () -> group.committed(partition) == 17);
    return group.writeEvenly(producer, 10);
  }

  private StagedGroup group(int topics, int partitions) {
    return new StagedGroup("lag", protocol, topics, partitions);
  }

  private void preload(String topic, int partition, IntFunction<String> key) {
    SharedBroker.send(
        producer,
        IntStream.range(0, BACKLOG)
            .mapToObj(
                i ->
                    new ProducerRecord<>(
                        topic, partition, key.apply(i).getBytes(UTF_8), new byte[20]))
            .toList());
  }
}

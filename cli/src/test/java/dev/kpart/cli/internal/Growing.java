package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * A topic of 3 partitions on the shared broker that is to get 6, and a group that has read it all.
 */
final class Growing {

  static final List<String> KEYS =
      IntStream.rangeClosed(1, 32).mapToObj("KH%02d"::formatted).toList();

  final Sandbox sandbox = SharedBroker.get();
  final String topic = SharedBroker.topic("growing", 3);
  final String group = SharedBroker.uniqueName("billing");

  Growing() {
    SharedBroker.write(topic, KEYS);
    catchUp();
  }

  void catchUp() {
    SharedBroker.commit(group, topic, ends());
  }

  Run.Result execute(String flags) {
    return execute(flags, "", () -> {});
  }

  /** Acts once, just before the step whose name has this text. */
  Run.Result execute(String flags, String step, Runnable action) {
    AtomicBoolean acted = new AtomicBoolean();
    Run.Result result =
        execute(
            flags,
            logged -> {
              if (logged.contains(step) && !acted.getAndSet(true)) {
                action.run();
              }
            });
    assertThat(acted.get() || step.isEmpty()).as("reached '%s' in %s", step, result.err()).isTrue();
    return result;
  }

  Run.Result execute(String flags, Consumer<String> log) {
    String line =
        "grow -b %s --timeout 2m -t %s --to 6 --execute %s"
            .formatted(sandbox.bootstrapServers(), topic, flags);
    return InProcess.run(List.of(line.strip().split(" +", -1)), log);
  }

  /** Runs it with no wait, and requires a refusal that changes nothing. */
  void assertRefused(String... reasons) {
    Map<Integer, Long> before = offsets(group);
    assertThat(execute("--settle 1ms --wait 0s").expectExit(2).err())
        .contains("Nothing was changed")
        .contains(reasons);
    assertThat(partitions()).isEqualTo(3);
    assertThat(offsets(group)).isEqualTo(before);
  }

  int partitions() {
    return partitions(sandbox, topic);
  }

  static int partitions(Sandbox sandbox, String topic) {
    return Sandbox.get(sandbox.admin().describeTopics(List.of(topic)).allTopicNames())
        .get(topic)
        .partitions()
        .size();
  }

  Map<Integer, Long> ends() {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    IntStream.range(0, partitions())
        .forEach(p -> request.put(new TopicPartition(topic, p), OffsetSpec.latest()));
    Map<Integer, Long> ends = new TreeMap<>();
    Sandbox.get(sandbox.admin().listOffsets(request).all())
        .forEach((p, end) -> ends.put(p.partition(), end.offset()));
    return ends;
  }

  Map<Integer, Long> offsets(String name) {
    Map<Integer, Long> offsets = new TreeMap<>();
    Sandbox.get(sandbox.admin().listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata())
        .forEach(
            (p, commit) -> {
              if (p.topic().equals(topic)) {
                offsets.put(p.partition(), commit.offset());
              }
            });
    return offsets;
  }

  /** Returns a consumer that would skip to the end where it had no offset. It commits nothing. */
  KafkaConsumer<String, String> consumer(String name, String protocol) {
    return consumer(name, protocol, "latest");
  }

  KafkaConsumer<String, String> consumer(String name, String protocol, String reset) {
    var consumer =
        new KafkaConsumer<>(
            Map.<String, Object>of(
                "bootstrap.servers",
                sandbox.bootstrapServers(),
                "group.id",
                name,
                "group.protocol",
                protocol,
                "auto.offset.reset",
                reset,
                "metadata.max.age.ms",
                500,
                "enable.auto.commit",
                false),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.subscribe(List.of(topic));
    return consumer;
  }

  KafkaConsumer<String, String> member(String name, String protocol) {
    var consumer = consumer(name, protocol);
    Await.until(
        "it has joined",
        () -> consumer.poll(Duration.ofMillis(50)).isEmpty() && !consumer.assignment().isEmpty());
    return consumer;
  }

  List<ProducerRecord<byte[], byte[]>> records() {
    return KEYS.stream()
        .map(key -> new ProducerRecord<>(topic, key.getBytes(UTF_8), new byte[] {'v'}))
        .toList();
  }
}

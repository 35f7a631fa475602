package dev.kpart.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.sandbox.internal.Sandbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One broker for all the tests of a JVM, started on first use. Never stop or close it. */
public final class SharedBroker {
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static @Nullable Sandbox sandbox;

  private SharedBroker() {}

  public static synchronized Sandbox get() {
    if (sandbox == null) {
      sandbox = Sandbox.start();
    }
    return sandbox;
  }

  public static String bootstrapServers() {
    return get().bootstrapServers();
  }

  /** A name for a topic or a group that no other test has. */
  public static String uniqueName(String prefix) {
    return prefix + "-" + NAMES.incrementAndGet();
  }

  /** Creates a topic and returns its unique name. */
  public static String topic(String prefix, int partitions) {
    return topic(prefix, partitions, Map.of());
  }

  public static String topic(String prefix, int partitions, Map<String, String> configs) {
    String topic = uniqueName(prefix);
    get().createTopic(topic, partitions, configs);
    return topic;
  }

  /** Writes one record for each key with a new Java producer, which places them. */
  public static void write(String topic, List<String> keys) {
    send(
        Map.of(),
        keys.stream()
            .map(key -> new ProducerRecord<>(topic, key.getBytes(UTF_8), new byte[] {'v'}))
            .toList());
  }

  /** Sends records with a new Java producer that has these properties. */
  public static void send(Map<String, ?> properties, List<ProducerRecord<byte[], byte[]>> records) {
    try (Producer<byte[], byte[]> producer = get().producer(properties)) {
      send(producer, records);
    }
  }

  /** Sends records, and fails unless the broker accepts them all. */
  public static void send(
      Producer<byte[], byte[]> producer, List<ProducerRecord<byte[], byte[]>> records) {
    List<Future<RecordMetadata>> sent = records.stream().map(producer::send).toList();
    producer.flush();
    sent.forEach(Sandbox::get);
  }

  /** Sets a group's committed offsets, by partition. */
  public static void commit(String group, String topic, Map<Integer, Long> offsets) {
    Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
    offsets.forEach(
        (p, at) -> commits.put(new TopicPartition(topic, p), new OffsetAndMetadata(at)));
    Sandbox.get(get().admin().alterConsumerGroupOffsets(group, commits).all());
  }
}

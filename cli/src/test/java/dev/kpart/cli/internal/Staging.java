package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.testkit.internal.SharedBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Stages topics on the shared broker, and reads the truth back with Kafka's own consumer. */
final class Staging {
  static final long HOUR = Duration.ofHours(1).toMillis();

  private Staging() {}

  static List<String> customers(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> "cust-" + String.valueOf(100_000 + i).substring(1))
        .toList();
  }

  static byte[] bytes(String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  static long hoursAgo(int hours) {
    return System.currentTimeMillis() - hours * HOUR;
  }

  /** Sends records numbered from 0 with a new Java producer, and returns where each went. */
  static List<RecordMetadata> send(int count, IntFunction<ProducerRecord<byte[], byte[]>> records) {
    try (var producer = SharedBroker.get().producer()) {
      List<Future<RecordMetadata>> sent =
          IntStream.range(0, count).mapToObj(records).map(producer::send).toList();
      List<RecordMetadata> places = new ArrayList<>();
      for (Future<RecordMetadata> record : sent) {
        places.add(record.get());
      }
      return places;
    } catch (ExecutionException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** One record for each key, a millisecond apart from this time on. A null value deletes. */
  static List<RecordMetadata> write(String topic, List<String> keys, long time, String value) {
    return send(
        keys.size(),
        i -> new ProducerRecord<>(topic, null, time + i, bytes(keys.get(i)), bytes(value)));
  }

  static List<ConsumerRecord<byte[], byte[]>> read(String topic) {
    Map<String, Object> properties =
        Map.of("bootstrap.servers", SharedBroker.bootstrapServers(), "fetch.max.wait.ms", 10);
    try (var consumer =
        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(p -> new TopicPartition(topic, p.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
      while (partitions.stream().anyMatch(p -> consumer.position(p) < ends.get(p))) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
      return records;
    }
  }

  /** The partitions of each text key. */
  static Map<String, Set<Integer>> places(String topic) {
    Map<String, Set<Integer>> places = new HashMap<>();
    for (ConsumerRecord<byte[], byte[]> record : read(topic)) {
      places
          .computeIfAbsent(new String(record.key(), UTF_8), key -> new TreeSet<>())
          .add(record.partition());
    }
    return places;
  }

  static List<String> splitKeys(String topic) {
    return places(topic).entrySet().stream()
        .filter(e -> e.getValue().size() > 1)
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }
}

package dev.kpart.benchmarks.internal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * The peer of {@code audit} and {@code find}: reads a topic and discards it. Takes SERVERS TOPIC.
 */
public final class BareConsumer {
  private BareConsumer() {}

  public static void main(String[] args) {
    System.out.println(
        read(args[0], args[1], new ByteBufferDeserializer(), records -> {}) + " records");
  }

  static <T> long read(
      String servers,
      String topic,
      Deserializer<T> deserializer,
      Consumer<ConsumerRecords<T, T>> sink) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", servers, "max.poll.records", 10_000, "receive.buffer.bytes", -1);
    try (KafkaConsumer<T, T> consumer = new KafkaConsumer<>(settings, deserializer, deserializer)) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(p -> new TopicPartition(topic, p.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      long total =
          consumer.endOffsets(partitions).values().stream().mapToLong(Long::longValue).sum();
      long read = 0;
      while (read < total) {
        ConsumerRecords<T, T> records = consumer.poll(Duration.ofSeconds(1));
        sink.accept(records);
        read += records.count();
      }
      return read;
    }
  }
}

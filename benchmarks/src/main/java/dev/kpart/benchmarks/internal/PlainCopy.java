package dev.kpart.benchmarks.internal;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The peer of {@code migrate}: no transactions, no order, no verification. Takes SERVERS FROM TO.
 */
public final class PlainCopy {
  private PlainCopy() {}

  @SuppressWarnings("FutureReturnValueIgnored") // The plain loop does not look at its results.
  public static void main(String[] args) {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", args[0], "batch.size", 262_144, "linger.ms", 20);
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      long copied =
          BareConsumer.read(
              args[0],
              args[1],
              new ByteArrayDeserializer(),
              records -> {
                for (ConsumerRecord<byte[], byte[]> record : records) {
                  producer.send(
                      new ProducerRecord<>(
                          args[2],
                          null,
                          record.timestamp(),
                          record.key(),
                          record.value(),
                          record.headers()));
                }
              });
      System.out.println(copied + " records");
    }
  }
}

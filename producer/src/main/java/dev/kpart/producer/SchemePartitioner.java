package dev.kpart.producer;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Makes a Java producer place keys as another client does, or over fewer partitions than the topic
 * has. Thread-safe, and allocates nothing for a keyed record.
 *
 * <pre>
 * partitioner.class=dev.kpart.producer.SchemePartitioner
 * kpart.scheme=librdkafka
 * kpart.partitions.orders=12
 * </pre>
 *
 * <p>Kafka gives a plug-in the records without a key too. They stay on one available partition for
 * {@code batch.size} bytes and then move to a random one, as do empty keys under a scheme that
 * scatters them.
 */
public final class SchemePartitioner implements Partitioner {
  /**
   * A scheme's or a client's name; {@code murmur2} by default. Add {@code .TOPIC} for one topic.
   */
  public static final String SCHEME_CONFIG = "kpart.scheme";

  /**
   * How many partitions keys are hashed over; {@code all} by default. Add {@code .TOPIC} for one
   * topic.
   */
  public static final String PARTITIONS_CONFIG = "kpart.partitions";

  private final Map<String, TopicPlacer> placers = new ConcurrentHashMap<>();
  private volatile Settings settings = new Settings(Map.of());

  /** Called by the producer, which then calls {@link #configure}. */
  public SchemePartitioner() {}

  /**
   * Reads the producer's settings.
   *
   * @throws ConfigException listing the valid names or values, if a {@code kpart.} setting is bad
   */
  @Override
  public void configure(Map<String, ?> configs) {
    settings = new Settings(configs);
    placers.clear();
  }

  /**
   * Returns the record's partition.
   *
   * @throws ConfigException if {@code kpart.partitions} is above the topic's count; the producer's
   *     {@code send} passes it on at once
   */
  @Override
  public int partition(
      String topic,
      @Nullable Object key,
      byte @Nullable [] keyBytes,
      @Nullable Object value,
      byte @Nullable [] valueBytes,
      Cluster cluster) {
    TopicPlacer placer = placers.get(topic);
    if (placer == null) {
      placer = placers.computeIfAbsent(topic, name -> new TopicPlacer(name, settings));
    }
    return placer.partition(keyBytes, valueBytes, cluster);
  }

  @Override
  public void close() {
    placers.clear();
  }
}

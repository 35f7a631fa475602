package dev.kpart.producer;

import dev.kpart.Scheme;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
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

  private final Map<String, StickyPartition> unkeyed = new ConcurrentHashMap<>();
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
    return place(topic, keyBytes, valueBytes, cluster, null);
  }

  /** What a handover has put in force goes before the settings and the metadata. */
  int place(
      String topic,
      byte @Nullable [] keyBytes,
      byte @Nullable [] valueBytes,
      Cluster cluster,
      SendGates.@Nullable Placing inForce) {
    int existing = cluster.partitionsForTopic(topic).size();
    if (existing == 0) {
      throw new KafkaException("The producer knows no partitions of topic " + topic + ".");
    }
    int most = inForce == null ? existing : inForce.count();
    // The count may be above the metadata's, which Kafka's producer then refreshes.
    int hashedOver =
        inForce != null && inForce.exact()
            ? most
            : Math.min(most, settings.partitions(topic, existing));
    Scheme scheme =
        inForce == null || inForce.scheme() == null ? settings.scheme(topic) : inForce.scheme();
    int partition = keyBytes == null ? Scheme.RANDOM : scheme.partition(keyBytes, hashedOver);
    return partition != Scheme.RANDOM
        ? partition
        : sticky(topic)
            .next(valueBytes == null ? 0 : valueBytes.length, settings.batchSize(), cluster, most);
  }

  private StickyPartition sticky(String topic) {
    return unkeyed.computeIfAbsent(topic, StickyPartition::new);
  }

  @Override
  public void close() {
    unkeyed.clear();
  }
}

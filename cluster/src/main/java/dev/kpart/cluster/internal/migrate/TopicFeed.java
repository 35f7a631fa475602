package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.migrate.order.Lane;
import dev.kpart.cluster.internal.migrate.order.Merge;
import dev.kpart.internal.IncompleteException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Fetches records for the lanes that want them, and leaves the other partitions paused. */
final class TopicFeed implements Merge.Feed, AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);

  private final Connection connection;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final String topic;
  private final List<TopicPartition> partitions;
  private long idleNanos;

  TopicFeed(Connection connection, Map<String, ?> settings, String topic, long[] from) {
    this.connection = connection;
    this.topic = topic;
    this.partitions =
        IntStream.range(0, from.length).mapToObj(p -> new TopicPartition(topic, p)).toList();
    this.consumer = connection.consumer(settings);
    consumer.assign(partitions);
    partitions.forEach(partition -> consumer.seek(partition, from[partition.partition()]));
  }

  @Override
  public void fetch(List<Lane> hungry) {
    try {
      poll(hungry);
    } catch (OffsetOutOfRangeException e) {
      throw new IncompleteException(
          ("Records of %s were deleted before they were read; raise its retention for the time of"
                  + " the migration, and run the same command again.")
              .formatted(topic),
          e);
    } catch (KafkaException e) {
      throw connection.explain("read " + topic, e);
    }
    // A poll never fails for a broker that is down.
    if (idleNanos > connection.timeout().toNanos()) {
      throw connection.explain("read " + topic, new TimeoutException());
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void poll(List<Lane> hungry) {
    consumer.pause(partitions);
    consumer.resume(hungry.stream().map(this::partitionOf).toList());
    for (Lane lane : hungry) {
      if (consumer.position(partitionOf(lane)) != lane.fetchedTo()) {
        consumer.seek(partitionOf(lane), lane.fetchedTo());
      }
    }
    long started = System.nanoTime();
    ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
    idleNanos += System.nanoTime() - started;
    for (Lane lane : hungry) {
      long position = consumer.position(partitionOf(lane));
      if (position > lane.fetchedTo()) {
        idleNanos = 0;
        lane.fill(records.records(partitionOf(lane)), position);
      }
    }
  }

  private TopicPartition partitionOf(Lane lane) {
    return partitions.get(lane.partition());
  }
}

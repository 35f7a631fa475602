package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.order.Merge;
import dev.kpart.cluster.internal.migrate.order.PartitionCursor;
import dev.kpart.cluster.internal.migrate.rekey.Rekeyer;
import dev.kpart.cluster.internal.scan.Fetcher;
import dev.kpart.internal.IncompleteException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Fetches records for the cursors that want them, and leaves the other partitions paused. */
final class TopicFeed implements Merge.Feed, AutoCloseable {
  private final Connection connection;
  private final Fetcher fetcher;
  private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
  private final String topic;
  private final Rekeyer rekeyer;
  private final List<TopicPartition> partitions;
  private Runnable beforeFetch = () -> {};

  /** The consumer may keep one fetch for each paused partition, and a poll is held decompressed. */
  TopicFeed(
      Connection connection, TopicInfo topic, long[] from, long memoryBytes, Rekeyer rekeyer) {
    this.rekeyer = rekeyer;
    this.connection = connection;
    this.topic = topic.name();
    this.partitions = topic.topicPartitions();
    long partitionBytes = Math.min(4 << 20, Math.max(64 << 10, memoryBytes / from.length));
    Map<String, ?> settings =
        Map.of(
            "max.partition.fetch.bytes",
            (int) partitionBytes,
            "fetch.max.bytes",
            connection.readLimit().burstBytes(8 << 20),
            "max.poll.records",
            10_000);
    this.fetcher = new Fetcher(connection, topic, settings, memoryBytes / 4);
    this.consumer = fetcher.consumer();
    consumer.assign(partitions);
    partitions.forEach(partition -> consumer.seek(partition, from[partition.partition()]));
  }

  /** Sets what to do between fetches, which a quota can keep empty for minutes. */
  void beforeFetch(Runnable action) {
    beforeFetch = action;
  }

  @Override
  public void fetch(List<PartitionCursor> waiting) {
    beforeFetch.run();
    try {
      poll(waiting);
    } catch (OffsetOutOfRangeException e) {
      throw new IncompleteException(
          "Records of %s were deleted before they were read; raise its retention for the time of the migration, and run the same command again."
              .formatted(topic),
          e);
    } catch (KafkaException e) {
      throw connection.explain("read " + topic, e);
    }
  }

  @Override
  public void close() {
    fetcher.close();
  }

  private void poll(List<PartitionCursor> waiting) {
    consumer.pause(partitions);
    consumer.resume(waiting.stream().map(this::partitionOf).toList());
    for (PartitionCursor cursor : waiting) {
      if (consumer.position(partitionOf(cursor)) != cursor.fetchedTo()) {
        consumer.seek(partitionOf(cursor), cursor.fetchedTo());
      }
    }
    ConsumerRecords<ByteBuffer, ByteBuffer> records = fetcher.poll();
    for (PartitionCursor cursor : waiting) {
      long position = consumer.position(partitionOf(cursor));
      if (position > cursor.fetchedTo()) {
        fetcher.progressed();
        cursor.fill(
            records.records(partitionOf(cursor)).stream().map(rekeyer::copyOf).toList(), position);
      }
    }
  }

  private TopicPartition partitionOf(PartitionCursor cursor) {
    return partitions.get(cursor.partition());
  }
}

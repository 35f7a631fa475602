package dev.kpart.cluster.internal.migrate.copy;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.batches.BatchFetcher;
import dev.kpart.cluster.internal.batches.BatchWalker;
import dev.kpart.cluster.internal.batches.Fetched;
import dev.kpart.cluster.internal.batches.RecordBuffer;
import dev.kpart.cluster.internal.migrate.order.Merge;
import dev.kpart.cluster.internal.migrate.order.PartitionCursor;
import dev.kpart.cluster.internal.migrate.rekey.Rekeyer;
import dev.kpart.internal.IncompleteException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Fetches records for the cursors that want them, under their new keys. */
final class TopicFeed implements Merge.Feed, AutoCloseable {
  private static final long IDLE_NANOS = Duration.ofSeconds(1).toNanos();

  private static final int MOST_SPARES = 4;
  private static final int MOST_SPARE_BYTES = 2 << 20;

  private final Connection connection;
  private final TopicInfo topic;
  private final List<TopicPartition> partitions;
  private final long[] ends;
  private final Rekeyer rekeyer;
  private final long pollBytes;
  private final BatchFetcher fetcher;
  private final BatchWalker walker = new BatchWalker();
  private final long[] positions;
  private final int[] epochs;
  private final Map<String, Long> bytesByCodec = new HashMap<>(Map.of("none", 0L));

  /**
   * What each cursor was last given. Its array is used again while it is in the processor's cache.
   */
  private final Map<TopicPartition, RecordBuffer> lent = new HashMap<>();

  private final Deque<RecordBuffer> spare = new ArrayDeque<>();
  private long servedAt = System.nanoTime();
  private Runnable beforeFetch = () -> {};

  /**
   * Takes whether partitions wait for each other, so that what is fetched ahead may not be wanted.
   */
  TopicFeed(
      Connection connection,
      TopicInfo topic,
      long[] ends,
      int[] epochs,
      long memoryBytes,
      Rekeyer rekeyer,
      boolean waits) {
    this.connection = connection;
    this.topic = topic;
    this.partitions = topic.topicPartitions();
    this.ends = ends;
    this.rekeyer = rekeyer;
    pollBytes = Math.min(256 << 20, memoryBytes / 2);
    positions = new long[ends.length];
    this.epochs = epochs;
    long fetchBytes =
        Math.min(4 << 20, Math.max(256 << 10, memoryBytes / 8 / connection.brokers()));
    long partitionBytes = Math.min(1 << 20, Math.max(64 << 10, memoryBytes / ends.length));
    fetcher =
        new BatchFetcher(
            connection,
            topic,
            Map.of(
                "max.partition.fetch.bytes",
                (int) partitionBytes,
                "fetch.max.bytes",
                connection.readLimit().burstBytes(fetchBytes)));
    if (waits) {
      fetcher.doNotFetchAhead();
    }
  }

  /** Sets what to do between fetches, which a quota can keep empty for minutes. */
  void beforeFetch(Runnable action) {
    beforeFetch = action;
  }

  /** Returns the codec that most of the records have had so far. */
  String codec() {
    return Collections.max(bytesByCodec.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** Returns that of the last batch that was fetched, or -1. */
  int leaderEpoch(int partition) {
    return epochs[partition];
  }

  @Override
  public void fetch(List<PartitionCursor> waiting) {
    beforeFetch.run();
    try {
      poll(waiting);
    } catch (OffsetOutOfRangeException e) {
      throw new IncompleteException(
          "Records of %s were deleted before they were read; raise its retention for the time of the migration, and run the same command again."
              .formatted(topic.name()),
          e);
    } catch (KafkaException e) {
      throw connection.explain("read " + topic.name(), e);
    }
  }

  @Override
  public void close() {
    fetcher.close();
  }

  private void poll(List<PartitionCursor> waiting) {
    Map<TopicPartition, PartitionCursor> cursors = new HashMap<>();
    for (PartitionCursor cursor : waiting) {
      int p = cursor.partition();
      cursors.put(partitions.get(p), cursor);
      if (!fetcher.isFetching(partitions.get(p)) || positions[p] != cursor.fetchedTo()) {
        positions[p] = cursor.fetchedTo();
        fetcher.add(partitions.get(p), topic.id(), positions[p], ends[p], epochs[p]);
      }
    }
    partitions.stream()
        .filter(partition -> !cursors.containsKey(partition))
        .forEach(fetcher::remove);
    if (System.nanoTime() - servedAt > IDLE_NANOS) {
      // A fetch from a topic that was created again would only time out.
      connection.requireUnchanged(topic);
      servedAt = System.nanoTime();
    }
    // Only a cursor that waits has finished with its records.
    lent.forEach(
        (partition, records) -> {
          if (cursors.containsKey(partition)
              && spare.size() < MOST_SPARES
              && records.bytes() < MOST_SPARE_BYTES) {
            spare.push(records.recycled());
          }
        });
    lent.clear();
    long room = pollBytes;
    for (Fetched fetched : fetcher.poll()) {
      int p = fetched.partition().partition();
      servedAt = System.nanoTime();
      positions[p] = fetched.to();
      epochs[p] = fetched.epoch();
      if (room > 0) {
        room -= fill(requireNonNull(cursors.get(fetched.partition())), fetched, room);
      }
    }
  }

  /**
   * A fetch may decompress to any size, so what there is no room for is fetched again. Returns the
   * bytes kept.
   */
  private int fill(PartitionCursor cursor, Fetched fetched, long room) {
    RecordBuffer records =
        spare.isEmpty() ? new RecordBuffer(fetched.batches().limit() / 8 * 9) : spare.pop();
    long[] to = {fetched.to()};
    walker.walk(
        fetched,
        rekeyer.visitor(
            record -> {
              if (records.bytes() < room) {
                records.add(record, record.offset, record.time);
              } else {
                to[0] = Math.min(to[0], record.offset);
              }
            }));
    cursor.fill(records, to[0]);
    lent.put(fetched.partition(), records);
    bytesByCodec.merge(fetched.codec(), (long) records.bytes(), Long::sum);
    return records.bytes();
  }
}

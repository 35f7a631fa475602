package dev.kpart.cluster.internal.lag;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.scan.OffsetRange;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.lag.LagReport.NextRecord;
import dev.kpart.internal.records.RecordView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What the partitions that are behind hold, and how much each partition was sent meanwhile.
 *
 * @param keys a sample of the unread keys of those that are furthest behind
 * @param written the offsets written to each partition since the oldest unread record
 * @param failures why each topic could not be read
 */
record Backlog(
    Map<TopicPartition, KeySample> keys,
    Map<TopicPartition, Long> written,
    Map<String, String> failures) {
  private static final int PARTITIONS_READ = 24;
  private static final long MOST_OF_A_STRETCH = 2_000;
  private static final long LEAST_OF_A_STRETCH = 20;
  private static final long BYTES_OF_A_STRETCH = 2 << 20;
  private static final int FETCH_BYTES = 256 << 10;

  /** The records of each key in a sample. Those without a key count only in the total. */
  static final class KeyCounts {
    final Map<Key, Long> byKey = new HashMap<>();
    long records;

    double share(Key key) {
      return records == 0 ? 0 : (double) byKey.getOrDefault(key, 0L) / records;
    }

    private void add(@Nullable Key key) {
      records++;
      if (key != null) {
        byKey.merge(key, 1L, Long::sum);
      }
    }
  }

  /**
   * The keys that were read on one partition.
   *
   * @param arriving those of them that were written during the observation
   */
  record KeySample(long firstEnd, KeyCounts all, KeyCounts arriving) {
    private void add(RecordView record) {
      Key key = record.key();
      all.add(key);
      if (record.offset >= firstEnd) {
        arriving.add(key);
      }
    }
  }

  static Backlog read(
      Connection connection,
      ObservedGroup group,
      List<ObservedPartition> behind,
      NextRecords next) {
    Backlog backlog = new Backlog(new HashMap<>(), new HashMap<>(), new TreeMap<>(next.failures()));
    behind.stream()
        .filter(p -> next.of(p).isPresent())
        .sorted(Comparator.comparingLong(p -> -p.lag()))
        .limit(PARTITIONS_READ)
        .collect(Collectors.groupingBy(p -> p.id.topic()))
        .forEach(
            (topic, partitions) -> {
              try {
                backlog.readKeys(connection, connection.describe(topic), partitions, next);
              } catch (IncompleteException e) {
                backlog.failures.put(topic, String.valueOf(e.getMessage()));
              }
            });
    behind.stream()
        .flatMap(p -> next.of(p).map(NextRecord::time).stream())
        .min(Comparator.naturalOrder())
        .ifPresent(since -> backlog.countWritten(connection, group, since));
    return backlog;
  }

  /**
   * Reads the oldest, the middle and the newest stretch, since a key may be hot for only a while.
   */
  private void readKeys(
      Connection connection,
      TopicInfo topic,
      List<ObservedPartition> partitions,
      NextRecords next) {
    RangeReader reader = new RangeReader(connection).threads(1).partitionFetchBytes(FETCH_BYTES);
    partitions.forEach(
        p -> keys.put(p.id, new KeySample(p.first().end(), new KeyCounts(), new KeyCounts())));
    for (int third = 0; third < 3; third++) {
      List<OffsetRange> ranges = new ArrayList<>();
      for (ObservedPartition p : partitions) {
        long unread = p.stableEnd() - p.position();
        long fit = BYTES_OF_A_STRETCH / Math.max(1, next.of(p).orElseThrow().bytes());
        long size =
            Math.min(unread / 3, Math.max(LEAST_OF_A_STRETCH, Math.min(MOST_OF_A_STRETCH, fit)));
        long from = p.position() + (unread - size) * third / 2;
        ranges.add(new OffsetRange(p.id, from, from + size));
      }
      reader.scan(
          topic,
          ranges,
          () ->
              record ->
                  requireNonNull(keys.get(new TopicPartition(topic.name(), record.partition)))
                      .add(record));
    }
  }

  private void countWritten(Connection connection, ObservedGroup group, Instant since) {
    Set<String> topics =
        group.partitions().stream().map(p -> p.id.topic()).collect(Collectors.toSet());
    Map<TopicPartition, Long> starts =
        new PartitionOffsets(connection, topics)
            .list(OffsetSpec.forTimestamp(since.toEpochMilli()), IsolationLevel.READ_UNCOMMITTED);
    for (ObservedPartition p : group.partitions()) {
      long start = starts.getOrDefault(p.id, -1L);
      written.put(p.id, start < 0 ? 0 : Math.max(0, p.last().end() - start));
    }
  }
}

package dev.kpart.cluster.internal.lag;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Topics;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.lag.Backlog;
import dev.kpart.internal.lag.LagReport.NextRecord;
import dev.kpart.internal.lag.NextRecords;
import dev.kpart.internal.lag.ObservedGroup;
import dev.kpart.internal.lag.ObservedPartition;
import dev.kpart.internal.lag.Retention;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.records.RecordView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads what a group has yet to read. Offsets can be judged without records, so a topic that cannot
 * be read is only noted.
 */
final class BacklogReader {
  private static final int PARTITIONS_READ = 24;
  private static final long MOST_OF_A_STRETCH = 2_000;
  private static final long LEAST_OF_A_STRETCH = 20;
  private static final long BYTES_OF_A_STRETCH = 2 << 20;
  private static final int FETCH_BYTES = 256 << 10;
  private static final int NEXT_FETCH_BYTES = 16 << 10;

  private final Connection connection;
  private final Map<String, Retention> retention = new ConcurrentHashMap<>();

  BacklogReader(Connection connection) {
    this.connection = connection;
  }

  NextRecords next(List<ObservedPartition> partitions) {
    NextRecords next = new NextRecords(new HashMap<>(), new HashSet<>(), new TreeMap<>());
    RangeReader reader =
        new RangeReader(connection).threads(1).partitionFetchBytes(NEXT_FETCH_BYTES).first(1);
    eachTopic(
        partitions.stream().filter(p -> p.position() < p.stableEnd()),
        next.failures(),
        (topic, some) -> {
          reader.scan(
              topic,
              some.stream().map(p -> range(p, p.position(), p.stableEnd())).toList(),
              () ->
                  record ->
                      next.records()
                          .put(new PartitionId(topic.name(), record.partition), plain(record)));
          some.stream().filter(p -> next.of(p).isEmpty()).forEach(p -> next.onlyGaps().add(p.id));
        });
    return next;
  }

  Backlog backlog(
      ObservedGroup group,
      List<ObservedPartition> behind,
      List<ObservedPartition> notKeepingUp,
      NextRecords next) {
    Backlog backlog =
        new Backlog(
            new HashMap<>(), new HashMap<>(), new HashMap<>(), new TreeMap<>(next.failures()));
    eachTopic(
        notKeepingUp.stream(),
        backlog.failures(),
        (topic, some) ->
            backlog
                .retention()
                .put(
                    topic.name(),
                    retention.computeIfAbsent(topic.name(), name -> retention(topic, group))));
    eachTopic(
        behind.stream()
            .filter(p -> next.of(p).isPresent())
            .sorted(Comparator.comparingLong(p -> -p.lag()))
            .limit(PARTITIONS_READ),
        backlog.failures(),
        (topic, some) -> readKeys(topic, some, next, backlog.keys()));
    behind.stream()
        .flatMap(p -> next.of(p).map(NextRecord::time).stream())
        .min(Comparator.naturalOrder())
        .ifPresent(since -> countWritten(group.partitions(), since, backlog.written()));
    return backlog;
  }

  /**
   * Reads the oldest, the middle and the newest stretch, since a key may be hot for only a while.
   */
  private void readKeys(
      TopicInfo topic,
      List<ObservedPartition> partitions,
      NextRecords next,
      Map<PartitionId, Backlog.KeySample> keys) {
    RangeReader reader = new RangeReader(connection).threads(1).partitionFetchBytes(FETCH_BYTES);
    partitions.forEach(p -> keys.put(p.id, new Backlog.KeySample(p.first().end())));
    for (int third = 0; third < 3; third++) {
      List<OffsetRange> ranges = new ArrayList<>();
      for (ObservedPartition p : partitions) {
        long unread = p.stableEnd() - p.position();
        long fit = BYTES_OF_A_STRETCH / Math.max(1, next.of(p).orElseThrow().bytes());
        long size =
            Math.min(unread / 3, Math.max(LEAST_OF_A_STRETCH, Math.min(MOST_OF_A_STRETCH, fit)));
        long from = p.position() + (unread - size) * third / 2;
        ranges.add(range(p, from, from + size));
      }
      reader.scan(
          topic,
          ranges,
          () ->
              record ->
                  requireNonNull(keys.get(new PartitionId(topic.name(), record.partition)))
                      .add(record.offset, record.key()));
    }
  }

  private Retention retention(TopicInfo topic, ObservedGroup group) {
    double bytes = limit(topic, "retention.bytes");
    Long largest = Double.isFinite(bytes) ? new Topics(connection).largestPartition(topic) : null;
    long longest =
        group.all().stream()
            .filter(p -> p.id.topic().equals(topic.name()))
            .mapToLong(p -> p.last().end() - p.last().start())
            .max()
            .orElseThrow();
    return new Retention(
        limit(topic, "retention.ms") / 1000,
        largest == null || largest == 0 ? Double.POSITIVE_INFINITY : bytes / largest * longest);
  }

  private static double limit(TopicInfo topic, String setting) {
    String value = topic.config(setting);
    boolean deletes = String.valueOf(topic.config("cleanup.policy")).contains("delete");
    return !deletes || value == null || value.startsWith("-")
        ? Double.POSITIVE_INFINITY
        : Double.parseDouble(value);
  }

  private void countWritten(
      List<ObservedPartition> partitions, Instant since, Map<PartitionId, Long> written) {
    Map<String, Integer> topics =
        partitions.stream().collect(Collectors.toMap(p -> p.id.topic(), p -> 1, Integer::sum));
    Map<String, long[]> starts =
        connection.offsets().since(topics, since.toEpochMilli(), (topic, gone, why) -> {});
    for (ObservedPartition p : partitions) {
      long[] ofTopic = starts.get(p.id.topic());
      long start = ofTopic == null ? -1 : ofTopic[p.id.partition()];
      written.put(p.id, start < 0 ? 0 : Math.max(0, p.last().end() - start));
    }
  }

  private void eachTopic(
      Stream<ObservedPartition> partitions,
      Map<String, Prose> failures,
      BiConsumer<TopicInfo, List<ObservedPartition>> read) {
    partitions
        .collect(Collectors.groupingBy(p -> p.id.topic()))
        .forEach(
            (topic, some) -> {
              try {
                read.accept(connection.describe(topic), some);
              } catch (IncompleteException | BadInputException e) {
                failures.put(topic, Prose.from(e));
              }
            });
  }

  private static OffsetRange range(ObservedPartition p, long from, long to) {
    return new OffsetRange(new TopicPartition(p.id.topic(), p.id.partition()), from, to);
  }

  private static NextRecord plain(RecordView record) {
    return new NextRecord(
        record.offset,
        record.key(),
        (long) Math.max(0, record.keyLength) + Math.max(0, record.valueLength),
        record.time < 0 ? null : Instant.ofEpochMilli(record.time));
  }
}

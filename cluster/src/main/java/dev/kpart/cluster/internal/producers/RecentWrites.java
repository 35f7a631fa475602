package dev.kpart.cluster.internal.producers;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.producers.WriteHistory;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.common.errors.ApiException;

/**
 * Reads who wrote to a topic when, at a bounded cost. The past is cut into slices of time, and of a
 * busy slice only the start is read, so that no burst can hide what came before it.
 */
public record RecentWrites(Connection connection, TopicInfo topic) {
  private static final List<Long> SLICE_AGES =
      List.of(WriteHistory.PAST_MILLIS, 300_000L, 120_000L, 60_000L, 30_000L, 15_000L, 5_000L);
  private static final int RECORDS_OF_A_SLICE = 50_000;

  /** Records that are larger than this use up more of a slice's allowance. */
  private static final int RECORD_BYTES = 160;

  /** These are read whatever their timestamps, which may be far behind the clock. */
  private static final int NEWEST_OF_A_PARTITION = 20;

  /**
   * Returns the last timestamp of each idempotent producer that the brokers remember. They refuse
   * without Read on the topic, and before 2.8.
   */
  public static Optional<Map<Long, Long>> remembered(Connection connection, TopicInfo topic) {
    return connection
        .awaitUnless(
            ApiException.class,
            "describe the producers of " + topic.name(),
            connection.admin().describeProducers(topic.topicPartitions()).all())
        .map(
            partitions ->
                partitions.values().stream()
                    .flatMap(partition -> partition.activeProducers().stream())
                    .collect(
                        Collectors.toMap(
                            ProducerState::producerId, ProducerState::lastTimestamp, Math::max)));
  }

  /** Reads up to these ends, and takes only the records that count. */
  public WriteHistory read(long[] ends, long now, Predicate<RecordView> counts) {
    WriteHistory history = new WriteHistory();
    remembered(connection, topic).ifPresent(producers -> producers.forEach(history::remembered));
    long[] starts = connection.offsets().starts(topic);
    long[] to = ends;
    long until = Long.MAX_VALUE;
    for (int slice = SLICE_AGES.size() - 1; slice >= 0; slice--) {
      long since = now - SLICE_AGES.get(slice);
      long[] from = connection.offsets().since(topic, since);
      for (int p = 0; p < from.length; p++) {
        from[p] = from[p] < 0 ? to[p] : Math.min(from[p], to[p]);
        if (slice == 0) {
          from[p] = Math.min(from[p], Math.max(starts[p], ends[p] - NEWEST_OF_A_PARTITION));
        }
      }
      readSlice(OffsetRange.between(topic, from, to), until, counts, history);
      to = from;
      until = since;
    }
    return history;
  }

  private void readSlice(
      List<OffsetRange> ranges, long until, Predicate<RecordView> counts, WriteHistory history) {
    long[] allowed = OffsetRange.shares(ranges, RECORDS_OF_A_SLICE);
    long[] lastTime = new long[allowed.length];
    boolean[] cut = new boolean[allowed.length];
    new RangeReader(connection)
        .threads(1)
        .uncommitted()
        .partitionFetchBytes(
            Math.max(16 << 10, RECORDS_OF_A_SLICE * RECORD_BYTES / 4 / ranges.size()))
        .scan(
            topic,
            ranges,
            () ->
                new RecordVisitor() {
                  @Override
                  public void accept(RecordView record) {
                    int p = record.partition;
                    if (allowed[p] > 0) {
                      allowed[p] -=
                          Math.max(
                              1, ((long) record.keyLength + record.valueLength) / RECORD_BYTES);
                      lastTime[p] = record.time;
                      cut[p] = allowed[p] <= 0 && record.offset + 1 < ranges.get(p).to();
                      if (!record.isRepair() && counts.test(record)) {
                        history.wrote(record.producerId, record.time);
                      }
                    }
                  }

                  @Override
                  public long wantedFrom(int partition) {
                    return allowed[partition] <= 0 ? Long.MAX_VALUE : 0;
                  }
                });
    IntStream.range(0, cut.length)
        .filter(p -> cut[p])
        .mapToLong(p -> lastTime[p])
        .min()
        .ifPresent(from -> history.unread(from, until));
  }
}

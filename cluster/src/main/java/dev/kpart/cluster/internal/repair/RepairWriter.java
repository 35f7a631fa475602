package dev.kpart.cluster.internal.repair;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.UnacknowledgedWrites;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Progress;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.repair.Recreations;
import dev.kpart.internal.repair.RepairFindings;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.internal.table.CommittedEnds;
import dev.kpart.internal.table.KeyRows;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Writes tombstones a few at a time, and after each lot puts back what a producer wrote meanwhile.
 * It needs no transaction: a repeated tombstone does no harm, so a broken repair is run again.
 */
final class RepairWriter implements AutoCloseable {
  private static final int TOMBSTONES_IN_A_LOT = 1_000;
  private static final int MOST_PUT_BACKS = 5;

  private final Connection connection;
  private final TopicInfo topic;
  private final long planned;
  private final Progress progress;
  private final KafkaProducer<byte[], byte[]> producer;
  private final UnacknowledgedWrites unacknowledged;
  private final RateLimit.Meter rate;
  private final List<Entry> lot = new ArrayList<>();
  private final long[] ends;
  private long written;

  /** Takes the ends up to which the topic was diagnosed. */
  RepairWriter(
      Connection connection, TopicInfo topic, long[] ends, long planned, Progress progress) {
    this.connection = connection;
    this.topic = topic;
    this.ends = ends.clone();
    this.planned = planned;
    this.progress = progress;
    // A value that is put back may have fitted the topic's limit only when compressed.
    this.producer =
        connection.producer(
            Map.of("linger.ms", 0, "compression.type", "gzip", "max.request.size", 32 << 20));
    this.unacknowledged = new UnacknowledgedWrites(connection);
    this.rate = connection.writeLimit().writing(producer.metrics());
  }

  /** Takes a tombstone. Those of one key come together. */
  void add(Entry tombstone) {
    if (lot.size() >= TOMBSTONES_IN_A_LOT
        && !lot.get(lot.size() - 1).key().equals(tombstone.key())) {
      Recreations recreations = new Recreations(lot);
      if (!writeLot(recreations)) {
        // The diagnosis of the remaining keys is out of date.
        throw RepairFindings.interrupted(topic.name(), written, planned, recreations);
      }
    }
    lot.add(tombstone);
  }

  Recreations finish() {
    Recreations recreations = new Recreations(lot);
    writeLot(recreations);
    return recreations;
  }

  /** Returns whether the topic gained nothing else. */
  private boolean writeLot(Recreations recreations) {
    long[] expected = ends.clone();
    for (Entry tombstone : lot) {
      send(tombstone.key(), tombstone.partition(), null, List.of());
      expected[tombstone.partition()]++;
      progress.advance(1);
    }
    attempt(unacknowledged::awaitAll);
    written += lot.size();
    lot.clear();
    if (Arrays.equals(expected, connection.offsets().written(topic))) {
      System.arraycopy(expected, 0, ends, 0, ends.length);
      return true;
    }
    putBack(recreations);
    return false;
  }

  /**
   * A key may change once more while its value is put back, so each round is checked by the next.
   */
  private void putBack(Recreations recreations) {
    long[] from = ends;
    for (int round = 1; ; round++) {
      CommittedEnds now = connection.ends(topic);
      new RangeReader(connection)
          .threads(1)
          .scan(
              topic, OffsetRange.between(topic, from, now.committed()), () -> recreations::gained);
      from = now.committed();
      List<Recreations.PutBack> due = recreations.due();
      due.forEach(
          record -> send(record.key(), record.partition(), record.value(), record.headers()));
      attempt(unacknowledged::awaitAll);
      if (due.isEmpty() || round == MOST_PUT_BACKS) {
        recreations.unchecked(due);
        new RangeReader(connection)
            .threads(1)
            .uncommitted()
            .scan(
                topic, OffsetRange.between(topic, from, now.written()), () -> recreations::hidden);
        return;
      }
    }
  }

  private void send(Key key, int partition, @Nullable Key value, List<RecordView.Header> headers) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(topic.name(), partition, key.bytes(), bytes(value));
    headers.forEach(
        header ->
            record
                .headers()
                .add(
                    new String(header.name().bytes(), StandardCharsets.UTF_8),
                    bytes(header.value())));
    record.headers().add(KeyRows.REPAIR_HEADER, new byte[0]);
    Pause.of(rate.pause());
    attempt(
        () -> {
          var unused =
              producer.send(
                  record, unacknowledged.add(key.length() + (value == null ? 0 : value.length())));
        });
  }

  private static byte @Nullable [] bytes(@Nullable Key part) {
    return part == null ? null : part.bytes();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private void attempt(Runnable call) {
    try {
      call.run();
    } catch (KafkaException e) {
      throw connection.explain("write every tombstone to " + topic.name(), e);
    }
  }
}

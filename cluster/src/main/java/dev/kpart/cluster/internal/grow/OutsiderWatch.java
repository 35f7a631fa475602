package dev.kpart.cluster.internal.grow;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.producers.RecentWrites;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.grow.HandoverReadiness;
import dev.kpart.internal.grow.Obstacle;
import dev.kpart.internal.grow.Roster;
import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.internal.producers.ProducerSilence;
import dev.kpart.internal.producers.ProducerStatus;
import dev.kpart.internal.producers.WriteHistory;
import dev.kpart.internal.records.RecordView;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the producers that take no part in a handover have stopped. It reads a bounded part
 * of a busy topic; that nothing is written during the hold is the exact check.
 */
final class OutsiderWatch {
  private static final Key HEADER = Key.of(HandoverProtocol.HEADER);
  private static final int RECORDS_OF_A_LOOK = 200_000;

  /** After this, Java's producer forgets an idle topic, and asks for its count before it sends. */
  private static final Duration METADATA_MAX_IDLE = Duration.ofMinutes(5);

  private record Outsider(long records, int partition, long offset) {}

  private final Connection connection;
  private final TopicInfo topic;
  private final ProducerSilence silence;
  private final Set<Long> memberIds = new HashSet<>();
  private final Map<Long, Outsider> outsiders = new TreeMap<>();
  private long[] ends = {};

  OutsiderWatch(Connection connection, TopicInfo topic, @Nullable Duration settle) {
    this.connection = connection;
    this.topic = topic;
    this.silence = new ProducerSilence(topic.name(), settle, METADATA_MAX_IDLE);
  }

  /** Returns whether any recent record has the plug-in's header. */
  static boolean seesPlugIn(Connection connection, TopicInfo topic) {
    AtomicBoolean seen = new AtomicBoolean();
    new RecentWrites(connection, topic)
        .read(
            connection.offsets().written(topic),
            System.currentTimeMillis(),
            record -> {
              if (stamp(record) != null) {
                seen.set(true);
              }
              return false;
            });
    return seen.get();
  }

  Optional<Obstacle> look(ControlTopics control) {
    long[] written = connection.offsets().written(topic);
    long now = System.currentTimeMillis();
    // After the ends, since a member reports before it sends.
    Roster roster = control.roster();
    LongPredicate issued = stamp -> roster.issued(stamp, topic.name(), control.now());
    new RangeReader(connection)
        .threads(1)
        .uncommitted()
        .first(Math.max(100, RECORDS_OF_A_LOOK / written.length))
        .scan(
            topic,
            OffsetRange.between(topic, ends.length == 0 ? written : ends, written),
            () ->
                record -> {
                  if (!isOfMember(record, issued)) {
                    outsiders.merge(
                        record.producerId,
                        new Outsider(1, record.partition, record.offset),
                        (old, next) -> new Outsider(old.records + 1, next.partition, next.offset));
                  }
                });
    ends = written;
    outsiders.keySet().removeAll(memberIds);
    // Their records alone stand for the ends.
    long[] theirs = {outsiders.values().stream().mapToLong(Outsider::records).sum()};
    ProducerStatus status =
        silence.look(
            theirs,
            now,
            () -> {
              WriteHistory history =
                  new RecentWrites(connection, topic)
                      .read(written, now, record -> !isOfMember(record, issued));
              history.forget(memberIds);
              return history;
            });
    return HandoverReadiness.outsiders(
        topic.name(),
        status,
        outsiders.entrySet().stream()
            .map(
                one ->
                    "%s (p%s offset %s)"
                        .formatted(
                            one.getKey() == RecordView.NO_PRODUCER
                                ? "one with no producer id"
                                : "producer id " + one.getKey(),
                            one.getValue().partition,
                            one.getValue().offset))
            .toList());
  }

  private boolean isOfMember(RecordView record, LongPredicate isIssued) {
    if (memberIds.contains(record.producerId)) {
      return true;
    }
    Long stamp = stamp(record);
    boolean issued = stamp != null && isIssued.test(stamp);
    if (issued && record.producerId != RecordView.NO_PRODUCER) {
      memberIds.add(record.producerId);
    }
    return issued;
  }

  private static @Nullable Long stamp(RecordView record) {
    RecordView.Header header = record.lastHeader(HEADER);
    Key value = header == null ? null : header.value();
    return value == null || value.length() != Long.BYTES
        ? null
        : ByteBuffer.wrap(value.bytes()).getLong();
  }
}

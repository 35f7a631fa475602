package dev.kpart.audit;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.order.OrderCounts;
import dev.kpart.internal.order.OrderFacts;
import dev.kpart.internal.order.OrderLog;
import dev.kpart.internal.order.SequenceField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.TableTotals;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Audits the records of one topic, which it holds in memory as a row for each key and partition.
 * Not thread-safe. It does not compare the layouts of JSON keys, since this module has no JSON
 * parser.
 *
 * <pre>{@code
 * Audit audit = Audit.of("orders", 12);
 * records.forEach(record -> audit.add(record.key(), record.partition()));
 * audit.assertPlacedBy(Schemes.MURMUR2);
 * }</pre>
 */
public final class Audit {
  private static final byte[] NO_KEY = {};

  private final String topic;
  private final int partitions;
  private final KeyTable table;
  private final RecordSink sink;
  private final OrderLog log;
  private final RecordVisitor sequenced;
  private final Given given = new Given();
  private @Nullable OrderCounts counts;
  private final Set<Source.Column> columns = EnumSet.allOf(Source.Column.class);
  private @Nullable Boolean compacted;
  private long records;
  private boolean sealed;

  private Audit(String topic, int partitions, Clock clock) {
    this.topic = topic;
    this.partitions = Checks.analysablePartitionCount(partitions);
    TableOptions options =
        TableOptions.defaults(JsonKeys.NONE)
            .withThreads(1)
            .withMemory(Long.MAX_VALUE)
            .withClock(clock);
    table = new KeyTable(options);
    sink = table.newSink();
    log = new OrderLog(new SequenceField(given, null), options);
    sequenced = log.newVisitor();
  }

  /**
   * Starts the audit of a topic.
   *
   * @throws IllegalArgumentException if the count is not from 1 to 100,000
   */
  public static Audit of(String topic, int partitions) {
    return of(topic, partitions, Clock.systemUTC());
  }

  /** The same with another clock, which tells which timestamps are in the future. */
  public static Audit of(String topic, int partitions, Clock clock) {
    return new Audit(topic, partitions, clock);
  }

  /** Says whether the topic is compacted. Unless told, it is if it has a tombstone. */
  public Audit compacted(boolean isCompacted) {
    requireOpen();
    compacted = isCompacted;
    return this;
  }

  /** Adds a record of which only the key, which may be null, and the partition are known. */
  public Audit add(byte @Nullable [] key, int partition) {
    add(key, partition, records, KeyRows.NO_TIME, 0);
    columns.retainAll(Set.of(Source.Column.PARTITION));
    return this;
  }

  /**
   * Adds a record as a consumer gets it.
   *
   * @param timestamp in milliseconds since the epoch; -1 if it has none
   * @param valueSize in bytes; -1 for a tombstone
   * @throws IllegalArgumentException if the topic has no such partition, or the offset is negative
   * @throws IllegalStateException once a report has been made
   */
  public Audit add(
      byte @Nullable [] key, int partition, long offset, long timestamp, int valueSize) {
    requireOpen();
    if (partition < 0 || partition >= partitions || offset < 0) {
      throw new BadInputException(
          "%s has %s, and so no offset %s of partition %s."
              .formatted(topic, Words.count(partitions, "partition"), offset, partition));
    }
    sink.add(
        key == null ? NO_KEY : key,
        0,
        key == null ? -1 : key.length,
        partition,
        offset,
        Math.max(KeyRows.NO_TIME, timestamp),
        valueSize);
    records++;
    return this;
  }

  /**
   * Adds a record with the number that should rise within its key, such as a version. The report
   * then checks order by these numbers, as {@code kpart audit --sequence} does, and not by
   * timestamps.
   *
   * @param value null for a tombstone, after which the key may start again
   */
  public Audit add(
      byte @Nullable [] key,
      int partition,
      long offset,
      long timestamp,
      byte @Nullable [] value,
      long sequence) {
    add(key, partition, offset, timestamp, value == null ? -1 : value.length);
    sequenced.accept(given.at(key, partition, offset, timestamp, value, sequence));
    return this;
  }

  /** Returns the report that {@code kpart audit} gives for these records. */
  public TopicAudit report() {
    return audit(null);
  }

  /**
   * The same, where any active writer with another scheme is the error {@code unexpected-scheme}.
   */
  public TopicAudit report(Scheme expected) {
    return audit(expected);
  }

  /**
   * Checks that every record is where this scheme puts its key.
   *
   * @throws AssertionError with the cause and the fix, if one is not or if no record has a key
   */
  public void assertPlacedBy(Scheme expected) {
    AuditWording.requirePlacedBy(audit(expected), expected);
  }

  private TopicAudit audit(@Nullable Scheme expected) {
    if (!sealed) {
      sealed = true;
      sink.close();
      sequenced.close();
      counts = given.sequence == null ? null : log.count();
      table.seal(
          new Source(
              topic,
              Source.Kind.TOPIC,
              partitions,
              columns,
              Source.KeyBytes.EXACT,
              compacted,
              null,
              null,
              false,
              List.of(),
              List.of()));
    }
    AuditFacts facts = AuditFacts.of(table, expected);
    TableTotals totals = facts.writers.totals;
    return AuditWording.report(
        facts,
        counts == null
            ? OrderFacts.ofTimestamps(table, totals, filter -> null)
            : OrderFacts.of(given, counts, table.source(), totals));
  }

  /** The record that was given last, and the field that its number stands for. */
  private static final class Given extends RecordView implements RecordField {
    private @Nullable Key sequence;

    RecordView at(
        byte @Nullable [] key,
        int number,
        long position,
        long timestamp,
        byte @Nullable [] value,
        long given) {
      setKey(key == null ? null : ByteBuffer.wrap(key));
      setValue(value == null ? null : ByteBuffer.wrap(value));
      partition = number;
      offset = position;
      time = timestamp;
      sequence = Key.of(Long.toString(given));
      return this;
    }

    @Override
    public List<Header> headers() {
      return List.of();
    }

    @Override
    public String label() {
      return "sequence";
    }

    @Override
    public @Nullable Key of(RecordView record) {
      return sequence;
    }
  }

  private void requireOpen() {
    if (sealed) {
      throw new IllegalStateException(
          "A report of " + topic + " has been made; start a new audit.");
    }
  }
}

package dev.kpart.internal.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.FlatJson;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.kafka.common.utils.Utils;

/** A topic written in memory. Java's and librdkafka's placements come from their own hash code. */
public final class StagedTopic {
  public static final long START = Instant.parse("2026-01-05T00:00:00Z").toEpochMilli();
  public static final ToIntBiFunction<byte[], Integer> JAVA =
      (key, count) -> Utils.toPositive(Utils.murmur2(key)) % count;
  public static final ToIntBiFunction<byte[], Integer> LIBRDKAFKA =
      (key, count) -> {
        CRC32 crc = new CRC32();
        crc.update(key);
        return (int) (crc.getValue() % count);
      };

  /** FNV-1a, and Go's remainder with its sign dropped. */
  public static final ToIntBiFunction<byte[], Integer> SARAMA =
      (key, count) -> {
        int hash = 0x811c9dc5;
        for (byte b : key) {
          hash = (hash ^ (b & 0xff)) * 0x01000193;
        }
        return Math.abs(hash % count);
      };

  /** A steady rule that is no known scheme. */
  public static final ToIntBiFunction<byte[], Integer> UNKNOWN =
      (key, count) -> new SplittableRandom(Arrays.hashCode(key)).nextInt(count);

  public static final TableOptions ONE_THREAD = TableOptions.defaults(FlatJson.KEYS).withThreads(1);

  private record Sent(Key key, int partition, long offset, long time, boolean tombstone) {}

  private final List<Sent> sent = new ArrayList<>();
  private final Map<Integer, Long> ends = new HashMap<>();
  private final List<GroupOffsets> groups = new ArrayList<>();
  private long now = START;
  private LongUnaryOperator stamp = LongUnaryOperator.identity();

  public static List<byte[]> keys(int from, int to, IntFunction<String> name) {
    return IntStream.range(from, to).mapToObj(i -> name.apply(i).getBytes(UTF_8)).toList();
  }

  public static List<byte[]> customers(int from, int to) {
    return keys(from, to, i -> String.format(Locale.ROOT, "cust-%05d", i));
  }

  /** Returns each short text as an Avro string behind Confluent's header. */
  public static List<byte[]> avroStrings(int schemaId, List<byte[]> texts) {
    return texts.stream()
        .map(
            text ->
                ByteBuffer.allocate(6 + text.length)
                    .put((byte) 0)
                    .putInt(schemaId)
                    .put((byte) (2 * text.length))
                    .put(text)
                    .array())
        .toList();
  }

  public StagedTopic send(byte[] key, int partition, boolean tombstone) {
    sent.add(
        new Sent(
            key == null ? null : Key.of(key),
            partition,
            ends.merge(partition, 1L, Long::sum) - 1,
            stamp.applyAsLong(now += 10),
            tombstone));
    return this;
  }

  /** Writes a tombstone as kpart repair does. */
  public StagedTopic repair(byte[] key, int partition) {
    sent.add(
        new Sent(
            Key.of(key),
            partition + KeyRows.REPAIR,
            ends.merge(partition, 1L, Long::sum) - 1,
            stamp.applyAsLong(now += 10),
            true));
    return this;
  }

  public StagedTopic write(List<byte[]> keys, ToIntBiFunction<byte[], Integer> client, int count) {
    keys.forEach(key -> send(key, client.applyAsInt(key, count), false));
    return this;
  }

  public StagedTopic delete(List<byte[]> keys, int count) {
    keys.forEach(key -> send(key, JAVA.applyAsInt(key, count), true));
    return this;
  }

  public StagedTopic pause(Duration time) {
    now += time.toMillis();
    return this;
  }

  /** Sets the timestamp that later records get, given the time when they are sent. */
  public StagedTopic stamp(LongUnaryOperator timestamp) {
    stamp = timestamp;
    return this;
  }

  public Map<Integer, Long> ends() {
    return new HashMap<>(ends);
  }

  public StagedTopic group(String name, Map<Integer, Long> committed) {
    groups.add(new GroupOffsets(name, committed));
    return this;
  }

  public TopicAudit audit(int partitions) {
    return audit(Source.topic("t", partitions, groups));
  }

  public TopicAudit auditCompacted(int partitions) {
    return audit(compacted(partitions));
  }

  public Source compacted(int partitions) {
    Map<String, String> settings =
        Map.of("cleanup.policy", "compact", "delete.retention.ms", "86400000");
    return Source.topic("t", partitions, settings::get, null, groups, List.of());
  }

  /** Describes a read of only the newest records of a topic that is known not to be compacted. */
  public Source sampled(int partitions) {
    Map<String, String> settings = Map.of("cleanup.policy", "delete");
    return Source.topic(
        "t", partitions, settings::get, "the newest of each partition", groups, List.of());
  }

  /** Audits what a dump of partitions and keys alone would hold. */
  public TopicAudit auditDump(Integer partitions, Source.KeyBytes keyBytes) {
    return audit(
        Source.file("t", partitions, Set.of(Source.Column.PARTITION), keyBytes, List.of()));
  }

  public TopicAudit audit(Source source) {
    try (KeyTable table = table(source, ONE_THREAD)) {
      return AuditWording.report(AuditFacts.of(new InPieces(table)));
    }
  }

  public KeyTable table(int partitions) {
    return table(Source.topic("t", partitions, groups), ONE_THREAD);
  }

  public KeyTable table(Source source, TableOptions options) {
    KeyTable table = new KeyTable(options, source.groups());
    try (RecordSink writer = table.newSink()) {
      for (Sent record : sent) {
        byte[] key = record.key() == null ? new byte[0] : record.key().bytes();
        writer.add(
            key,
            0,
            record.key() == null ? -1 : key.length,
            record.partition(),
            record.offset(),
            source.has(Source.Column.TIME) ? record.time() : KeyRows.NO_TIME,
            record.tombstone() ? -1 : 10);
      }
    }
    return table.seal(source);
  }

  public static List<String> writers(TopicAudit audit) {
    return audit.writers().stream()
        .map(writer -> writer.scheme() + "@" + writer.partitions())
        .toList();
  }

  public static List<String> codes(TopicAudit audit) {
    // Most staged topics write each key once, which is beside the point of their tests.
    return audit.findings().stream()
        .filter(finding -> !finding.code().equals("keys-never-repeat"))
        .map(finding -> Words.of(finding.severity()) + " " + finding.code())
        .toList();
  }

  /** Counts the keys that two placements put in different partitions. */
  public static long differing(
      List<byte[]> keys,
      ToIntBiFunction<byte[], Integer> a,
      int countA,
      ToIntBiFunction<byte[], Integer> b,
      int countB) {
    return keys.stream()
        .filter(key -> a.applyAsInt(key, countA) != b.applyAsInt(key, countB))
        .count();
  }
}

package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.Utils;

/**
 * Judges a copy with plain Kafka clients and Kafka's own murmur2, and no code of kpart's. Every
 * record's "id" header tells the true order in which it was written.
 */
final class MigrationChecker {
  private final Sandbox sandbox;
  private final Sandbox sourceCluster;
  private final String source;
  private final String target;
  private final List<ConsumerRecord<byte[], byte[]>> originals;
  private final List<ConsumerRecord<byte[], byte[]>> copies;

  MigrationChecker(Sandbox sandbox, String source, String target) {
    this(sandbox, source, read(sandbox, source, "read_committed"), target);
  }

  /** Judges by what the source held when these records were read from it. */
  MigrationChecker(
      Sandbox sandbox,
      String source,
      List<ConsumerRecord<byte[], byte[]>> originals,
      String target) {
    this(sandbox, source, originals, sandbox, target, read(sandbox, target, "read_committed"));
  }

  private MigrationChecker(
      Sandbox sourceCluster,
      String source,
      List<ConsumerRecord<byte[], byte[]>> originals,
      Sandbox sandbox,
      String target,
      List<ConsumerRecord<byte[], byte[]>> copies) {
    this.sourceCluster = sourceCluster;
    this.sandbox = sandbox;
    this.source = source;
    this.target = target;
    this.originals = originals;
    this.copies = copies;
  }

  /** Judges a target on any cluster, without the records of its own producers, which have no id. */
  static MigrationChecker of(Traffic source, Sandbox sandbox, String target) {
    return new MigrationChecker(
        source.sandbox,
        source.topic,
        read(source.sandbox, source.topic, "read_committed"),
        sandbox,
        target,
        read(sandbox, target, "read_committed").stream()
            .filter(record -> record.headers().lastHeader("id") != null)
            .toList());
  }

  /** Expects each record under the key that this gives it. */
  MigrationChecker rekeyed(Function<ConsumerRecord<byte[], byte[]>, byte[]> key) {
    return new MigrationChecker(
        sourceCluster,
        source,
        originals.stream()
            .map(
                r ->
                    new ConsumerRecord<>(
                        r.topic(),
                        r.partition(),
                        r.offset(),
                        r.timestamp(),
                        r.timestampType(),
                        0,
                        0,
                        key.apply(r),
                        r.value(),
                        r.headers(),
                        r.leaderEpoch()))
            .toList(),
        sandbox,
        target,
        copies);
  }

  /** Returns a whole topic, partition after partition. */
  static List<ConsumerRecord<byte[], byte[]>> read(
      Sandbox sandbox, String topic, String isolation) {

    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    Map<TopicPartition, Long> ends = ends(sandbox, topic);
    try (var consumer = consumer(sandbox, isolation)) {
      consumer.assign(ends.keySet());
      Await.until(
          topic + " is read",
          () -> {
            consumer.poll(Duration.ofMillis(50)).forEach(records::add);
            return ends.entrySet().stream()
                .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
          });
    }
    records.sort(Comparator.comparingInt(ConsumerRecord::partition));
    return records;
  }

  private static KafkaConsumer<byte[], byte[]> consumer(Sandbox sandbox, String isolation) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            sandbox.bootstrapServers(),
            "isolation.level",
            isolation,
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false,
            "max.poll.records",
            100_000,
            "fetch.max.wait.ms",
            10);
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  static Map<TopicPartition, Long> ends(Sandbox sandbox, String topic) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    for (int p = partitions(sandbox, topic) - 1; p >= 0; p--) {
      request.put(new TopicPartition(topic, p), OffsetSpec.latest());
    }
    Map<TopicPartition, Long> ends = new HashMap<>();
    Sandbox.get(sandbox.admin().listOffsets(request).all())
        .forEach((partition, end) -> ends.put(partition, end.offset()));
    return ends;
  }

  static Map<String, String> ownSettings(Sandbox sandbox, String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Config config =
        Sandbox.get(sandbox.admin().describeConfigs(List.of(resource)).all()).get(resource);
    return config.entries().stream()
        .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
        .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
  }

  static int murmur2(byte[] key, int partitions) {
    return Utils.toPositive(Utils.murmur2(key)) % partitions;
  }

  int records() {
    return originals.size();
  }

  /** Checks everything about the records, with no key in doubt. */
  MigrationChecker assertFaithful() {
    return assertFaithfulIfCommitted().assertRightForAnyReader();
  }

  /**
   * The same for a read_committed reader alone, which is all that a copy in transactions serves.
   */
  MigrationChecker assertFaithfulIfCommitted() {
    assertExactlyOnce().assertPlacedByMurmur2();
    assertThat(disorderedKeys()).as("keys out of order").isEmpty();
    return this;
  }

  /** Checks that a read_uncommitted reader gets the same, and that seeking by time is right. */
  MigrationChecker assertRightForAnyReader() {
    var all = read(sandbox, target, "read_uncommitted");
    assertThat(
            all.stream()
                .filter(record -> record.headers().lastHeader("id") != null)
                .map(MigrationChecker::id)
                .toList())
        .as("records for a read_uncommitted reader")
        .isEqualTo(copies.stream().map(MigrationChecker::id).toList());
    try (var consumer = consumer(sandbox, "read_uncommitted")) {
      for (int i = 0; i < copies.size(); i += 1 + copies.size() / 8) {
        long time = copies.get(i).timestamp();
        Map<TopicPartition, Long> firsts = new HashMap<>();
        all.stream()
            .filter(record -> record.timestamp() >= time)
            .forEach(
                record ->
                    firsts.putIfAbsent(
                        new TopicPartition(target, record.partition()), record.offset()));
        consumer
            .offsetsForTimes(firsts.keySet().stream().collect(Collectors.toMap(p -> p, p -> time)))
            .forEach(
                (partition, found) ->
                    assertThat(found.offset())
                        .as("offset of %s at time %s", partition, time)
                        .isEqualTo(firsts.get(partition)));
      }
    }
    return this;
  }

  MigrationChecker assertExactlyOnce() {
    assertThat(copies.size()).as("records in the target").isEqualTo(originals.size());
    Map<Long, String> unseen = new HashMap<>();
    originals.forEach(record -> unseen.put(id(record), content(record)));
    for (var copy : copies) {
      assertThat(content(copy))
          .as("content of record %s", id(copy))
          .isEqualTo(unseen.remove(id(copy)));
    }
    Map<Long, Integer> origins = new HashMap<>();
    originals.forEach(record -> origins.put(id(record), record.partition()));
    Map<String, Long> last = new HashMap<>();
    for (var copy : copies) {
      Long before = last.put(key(copy) + " from " + origins.get(id(copy)), id(copy));
      assertThat(before == null || before < id(copy))
          .as("order within a source partition, at record %s", id(copy))
          .isTrue();
    }
    return this;
  }

  MigrationChecker assertPlacedByMurmur2() {
    int partitions = partitions(sandbox, target);
    assertThat(
            copies.stream()
                .filter(r -> r.key() != null && r.partition() != murmur2(r.key(), partitions))
                .count())
        .as("misplaced records")
        .isZero();
    return this;
  }

  /** Returns the keys whose history in the target is not the order of writing. */
  Set<String> disorderedKeys() {
    Set<String> disordered = new TreeSet<>();
    Map<String, Long> last = new HashMap<>();
    for (var copy : copies) {
      Long before = copy.key() == null ? null : last.put(key(copy), id(copy));
      if (before != null && before > id(copy)) {
        disordered.add(key(copy));
      }
    }
    return disordered;
  }

  /** Checks that the group will read all that it had not, and returns how much else it will. */
  long replaysWithoutSkips(String group) {
    Map<TopicPartition, OffsetAndMetadata> committed = committed(sandbox, group);
    ends(sandbox, target)
        .forEach(
            (partition, end) -> {
              OffsetAndMetadata offset = committed.get(partition);
              assertThat(offset).as("offset on %s", partition).isNotNull();
              assertThat(offset.offset()).isBetween(0L, end);
              assertThat(offset.leaderEpoch()).isEmpty();
            });
    Set<Long> unread = idsFrom(committed(sourceCluster, group), source, originals);
    Set<Long> willRead = idsFrom(committed, target, copies);
    assertThat(unread.stream().filter(id -> !willRead.contains(id)).count())
        .as("records that %s skips", group)
        .isZero();
    return (long) willRead.size() - unread.size();
  }

  static Map<TopicPartition, OffsetAndMetadata> committed(Sandbox sandbox, String group) {
    var stable = new ListConsumerGroupOffsetsOptions().requireStable(true);
    return Sandbox.get(
        sandbox.admin().listConsumerGroupOffsets(group, stable).partitionsToOffsetAndMetadata());
  }

  private static Set<Long> idsFrom(
      Map<TopicPartition, OffsetAndMetadata> committed,
      String topic,
      List<ConsumerRecord<byte[], byte[]>> records) {
    Set<Long> ids = new HashSet<>();
    for (var record : records) {
      OffsetAndMetadata from = committed.get(new TopicPartition(topic, record.partition()));
      if (from == null || record.offset() >= from.offset()) {
        ids.add(id(record));
      }
    }
    return ids;
  }

  private static int partitions(Sandbox sandbox, String topic) {
    var described = Sandbox.get(sandbox.admin().describeTopics(List.of(topic)).allTopicNames());
    return described.get(topic).partitions().size();
  }

  private static long id(ConsumerRecord<byte[], byte[]> record) {
    return ByteBuffer.wrap(record.headers().lastHeader("id").value()).getLong();
  }

  private static String key(ConsumerRecord<byte[], byte[]> record) {
    return record.key() == null ? "(null)" : new String(record.key(), UTF_8);
  }

  private static String content(ConsumerRecord<byte[], byte[]> record) {
    StringBuilder content =
        new StringBuilder(record.timestamp() + hex(record.key()) + hex(record.value()));
    record.headers().forEach(header -> content.append(header.key()).append(hex(header.value())));
    return content.toString();
  }

  private static String hex(byte[] bytes) {
    return bytes == null ? " null " : " " + HexFormat.of().formatHex(bytes) + " ";
  }
}

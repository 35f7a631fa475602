package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Writes a source topic for {@link MigrationChecker}: numbered records, one millisecond apart. */
final class Traffic {
  final String topic;

  final Sandbox sandbox;
  private final SplittableRandom random;
  private final List<ProducerRecord<byte[], byte[]>> queued = new ArrayList<>();
  private long clock = System.currentTimeMillis() - Duration.ofHours(1).toMillis();
  private long id;
  private int keys = 200;
  private String spelling = "%s";
  private int tenants;

  /** Creates a topic on the shared broker. */
  Traffic(int partitions, Map<String, String> settings) {
    this(SharedBroker.get(), SharedBroker.topic("source", partitions, settings), 1);
  }

  /** Creates a topic on this broker. */
  static Traffic on(Sandbox sandbox, int partitions, Map<String, String> settings) {
    Traffic traffic = new Traffic(sandbox, SharedBroker.uniqueName("source"), 1);
    sandbox.createTopic(traffic.topic, partitions, settings);
    return traffic;
  }

  Traffic(Sandbox sandbox, String topic, long seed) {
    this.sandbox = sandbox;
    this.topic = topic;
    this.random = new SplittableRandom(seed);
  }

  static ToIntFunction<byte[]> java(int partitions) {
    return key -> MigrationChecker.murmur2(key, partitions);
  }

  static ToIntFunction<byte[]> librdkafka(int partitions) {
    return key -> {
      CRC32 crc = new CRC32();
      crc.update(key);
      return (int) (crc.getValue() % partitions);
    };
  }

  Traffic keys(int count) {
    keys = count;
    return this;
  }

  /** Spells the keys of later records by this format. */
  Traffic spelled(String format) {
    spelling = format;
    return this;
  }

  /** Gives later records the header "tenant", with one of so many values. */
  Traffic tenants(int count) {
    tenants = count;
    return this;
  }

  Traffic numberedFrom(long first) {
    id = first;
    return this;
  }

  Traffic from(Instant time) {
    clock = time.toEpochMilli();
    return this;
  }

  long clock() {
    return clock;
  }

  /** Queues records of random keys, a tenth of them tombstones. */
  Traffic add(int records, ToIntFunction<byte[]> writer) {
    for (int i = 0; i < records; i++) {
      byte[] key = spelling.formatted("customer-" + random.nextInt(keys)).getBytes(UTF_8);
      byte[] value = new byte[random.nextInt(40)];
      random.nextBytes(value);
      add(writer.applyAsInt(key), clock++, key, random.nextInt(10) == 0 ? null : value);
    }
    return this;
  }

  /** Queues records with values of this size, which do not compress. */
  Traffic addLarge(int records, int bytes, ToIntFunction<byte[]> writer) {
    for (int i = 0; i < records; i++) {
      byte[] key = spelling.formatted("customer-" + random.nextInt(keys)).getBytes(UTF_8);
      byte[] value = new byte[bytes];
      random.nextBytes(value);
      add(writer.applyAsInt(key), clock++, key, value);
    }
    return this;
  }

  Traffic add(int partition, long time, String key) {
    return add(partition, time, key == null ? null : key.getBytes(UTF_8), new byte[] {'v'});
  }

  Traffic add(int partition, long time, byte[] key, byte[] value) {
    // The constructor refuses -1, though the producer and the broker take it.
    var record =
        new ProducerRecord<>(topic, partition, key, value) {
          @Override
          public Long timestamp() {
            return time;
          }
        };
    record.headers().add("id", ByteBuffer.allocate(Long.BYTES).putLong(id++).array());
    if (tenants > 0) {
      record.headers().add("tenant", ("tenant-" + random.nextInt(tenants)).getBytes(UTF_8));
    }
    if (id % 7 == 0) {
      record.headers().add("trace", null).add("trace", new byte[0]);
    }
    queued.add(record);
    return this;
  }

  Traffic send() {
    return send(Map.of());
  }

  Traffic send(Map<String, ?> settings) {
    try (Producer<byte[], byte[]> producer = sandbox.producer(settings)) {
      return send(producer);
    }
  }

  Traffic send(Producer<byte[], byte[]> producer) {
    SharedBroker.send(producer, queued);
    queued.clear();
    return this;
  }

  /** Sends what is queued in a transaction, which the caller ends. */
  Producer<byte[], byte[]> sendUncommitted() {
    Producer<byte[], byte[]> producer =
        sandbox.producer(
            Map.of("transactional.id", topic + "-" + id, "transaction.timeout.ms", 600_000));
    producer.initTransactions();
    producer.beginTransaction();
    send(producer);
    return producer;
  }

  /** Adds a group's offset on one partition to a transaction, which the caller ends. */
  Producer<byte[], byte[]> commitInTransaction(String group, int partition, long offset) {
    Producer<byte[], byte[]> producer = sendUncommitted();
    Map<String, Object> settings =
        Map.of("bootstrap.servers", sandbox.bootstrapServers(), "group.id", group);
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      producer.sendOffsetsToTransaction(
          Map.of(new TopicPartition(topic, partition), new OffsetAndMetadata(offset)),
          consumer.groupMetadata());
    }
    return producer;
  }

  long[] ends() {
    return new TreeMap<>(
            MigrationChecker.ends(sandbox, topic).entrySet().stream()
                .collect(Collectors.toMap(end -> end.getKey().partition(), Map.Entry::getValue)))
        .values().stream().mapToLong(Long::longValue).toArray();
  }

  /** Changes settings of the topic, and waits until the broker has them. */
  Traffic configure(Map<String, String> settings) {
    List<AlterConfigOp> changes =
        settings.entrySet().stream()
            .map(setting -> new ConfigEntry(setting.getKey(), setting.getValue()))
            .map(entry -> new AlterConfigOp(entry, AlterConfigOp.OpType.SET))
            .toList();
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Sandbox.get(sandbox.admin().incrementalAlterConfigs(Map.of(resource, changes)).all());
    Await.until(
        topic + " is configured",
        () ->
            MigrationChecker.ownSettings(sandbox, topic)
                .entrySet()
                .containsAll(settings.entrySet()));
    return this;
  }

  /** Commits a group's offsets, with a leader epoch as a real consumer does. */
  Traffic commit(String group, long... offsets) {
    Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
    for (int p = 0; p < offsets.length; p++) {
      commits.put(
          new TopicPartition(topic, p), new OffsetAndMetadata(offsets[p], Optional.of(7), ""));
    }
    Sandbox.get(sandbox.admin().alterConsumerGroupOffsets(group, commits).all());
    return this;
  }
}

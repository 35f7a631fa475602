package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.scan.Extent;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordView;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** A seeded topic with every kind of batch, which kpart must read just as Kafka's consumer does. */
final class ReaderComparison {
  static final int SEEDS = Integer.getInteger("kpart.reader.seeds", 1);
  private static final int PARTITIONS = 3;

  final String topic = SharedBroker.uniqueName("batches");
  private final Sandbox sandbox;
  private final SplittableRandom random;
  private final String format;
  private final boolean compacted;

  ReaderComparison(Sandbox sandbox, long seed, Map<String, String> settings) {
    this.sandbox = sandbox;
    random = new SplittableRandom(seed);
    format = settings.get("message.format.version");
    compacted = settings.containsKey("cleanup.policy");
    sandbox.createTopic(topic, PARTITIONS, settings);
  }

  /** Writes with each codec, and between that commits and aborts overlapping transactions. */
  ReaderComparison write() {
    List<KafkaProducer<byte[], byte[]>> transactional = new ArrayList<>();
    for (String codec : format == null ? List.of("none", "lz4") : List.<String>of()) {
      var producer =
          sandbox.producer(Map.of("transactional.id", topic + codec, "compression.type", codec));
      producer.initTransactions();
      producer.beginTransaction();
      transactional.add(producer);
    }
    for (String codec :
        List.of("none", "gzip", "snappy", "lz4", format == null ? "zstd" : "none")) {
      Map<String, Object> settings =
          Map.of(
              "compression.type",
              codec,
              "enable.idempotence",
              format == null && random.nextBoolean(),
              "batch.size",
              1 << random.nextInt(8, 19));
      try (var plain = sandbox.producer(settings)) {
        for (int round = 0; round < 3; round++) {
          transactional.forEach(this::sendSome);
          sendSome(plain);
          for (var producer : transactional) {
            switch (random.nextInt(3)) {
              case 0 -> producer.abortTransaction();
              case 1 -> producer.commitTransaction();
              default -> {
                continue;
              }
            }
            producer.beginTransaction();
          }
        }
      }
    }
    for (var producer : transactional) {
      sendSome(producer);
      producer.abortTransaction();
      producer.close();
    }
    return this;
  }

  /**
   * Compares the whole topic, and then parts that begin and end within batches, in small fetches.
   */
  void assertSameRecords() {
    assertSameRecords(() -> {});
  }

  /** The fault strikes once, when the first part has just begun to be read. */
  void assertSameRecords(Runnable fault) {
    List<ConsumerRecord<byte[], byte[]>> consumed =
        MigrationChecker.read(sandbox, topic, "read_committed");
    assertThat(consumed).isNotEmpty();
    try (Connection connection = Connection.open(sandbox.bootstrapServers())) {
      TopicInfo info = connection.describe(topic);
      List<OffsetRange> whole = Extent.of(connection, info, ScanRange.ALL).ranges();
      compare(new RangeReader(connection), info, whole, consumed, () -> {});
      for (int part = 0; part < 5; part++) {
        List<OffsetRange> parts =
            whole.stream()
                .map(
                    range ->
                        new OffsetRange(
                            range.partition(),
                            random.nextLong(range.to() / 3 + 1),
                            range.to() - random.nextLong(range.to() / 3 + 1)))
                .toList();
        compare(
            new RangeReader(connection).threads(1).partitionFetchBytes(1 << random.nextInt(6, 15)),
            info,
            parts,
            consumed,
            part == 0 ? fault : () -> {});
      }
    }
  }

  private static void compare(
      RangeReader reader,
      TopicInfo info,
      List<OffsetRange> ranges,
      List<ConsumerRecord<byte[], byte[]>> consumed,
      Runnable fault) {
    Map<Integer, List<String>> read = new ConcurrentHashMap<>();
    AtomicBoolean struck = new AtomicBoolean();
    reader.scan(
        info,
        ranges,
        () ->
            record -> {
              if (!struck.getAndSet(true)) {
                fault.run();
              }
              // The consumer, to which a read can fall back, gives no hint.
              assertThat(record.clientHint).isNotEqualTo(ClientHint.NONE);
              read.computeIfAbsent(record.partition, unused -> new ArrayList<>())
                  .add(describe(record));
            });
    for (OffsetRange range : ranges) {
      int partition = range.partition().partition();
      assertThat(read.getOrDefault(partition, List.of()))
          .as("%s", range)
          .isEqualTo(
              consumed.stream()
                  .filter(
                      record ->
                          record.partition() == partition
                              && record.offset() >= range.from()
                              && record.offset() < range.to())
                  .map(ReaderComparison::describe)
                  .toList());
    }
  }

  private void sendSome(KafkaProducer<byte[], byte[]> producer) {
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    for (int i = random.nextInt(1, 120); i > 0; i--) {
      byte[] key =
          random.nextInt(20) == 0 && !compacted
              ? null
              : ("key-" + random.nextInt(60)).getBytes(UTF_8);
      int size = random.nextInt(150) == 0 ? 200_000 : random.nextInt(200);
      var record =
          new ProducerRecord<>(
              topic,
              random.nextInt(PARTITIONS),
              System.currentTimeMillis() - random.nextInt(1_000_000),
              key,
              bytesOrNull(size));
      for (int header = format == null ? random.nextInt(-2, 4) : 0; header > 0; header--) {
        record.headers().add("h\u00e9" + random.nextInt(3), bytesOrNull(random.nextInt(200)));
      }
      sent.add(producer.send(record));
    }
    producer.flush();
    assertThat(sent).allSatisfy(Future::get);
  }

  private byte[] bytesOrNull(int size) {
    byte[] bytes = new byte[size];
    for (int i = 0; i < size; i += 3) {
      bytes[i] = (byte) random.nextInt();
    }
    return random.nextInt(10) == 0 ? null : bytes;
  }

  private static String describe(RecordView record) {
    return describe(
        record.offset,
        record.time,
        bytes(record.key()),
        bytes(record.value()),
        record.headers().stream()
            .map(header -> header.name().text() + "=" + digest(bytes(header.value()))));
  }

  private static String describe(ConsumerRecord<byte[], byte[]> record) {
    return describe(
        record.offset(),
        record.timestamp(),
        record.key(),
        record.value(),
        Stream.of(record.headers().toArray())
            .map(header -> header.key() + "=" + digest(header.value())));
  }

  private static String describe(
      long offset, long time, byte[] key, byte[] value, Stream<String> headers) {
    return offset + " " + time + " " + digest(key) + " " + digest(value) + " " + headers.toList();
  }

  private static byte[] bytes(Key key) {
    return key == null ? null : key.bytes();
  }

  private static String digest(byte[] bytes) {
    return bytes == null ? "null" : bytes.length + ":" + Arrays.hashCode(bytes);
  }
}

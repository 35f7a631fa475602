package dev.kpart.benchmarks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Schemes;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.sandbox.internal.Sandbox;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A topic to read: 17-byte keys in a scattered order, placed by the Java producer.
 *
 * @param codec the producer's compression.type
 */
record Workload(
    String topic,
    int partitions,
    long records,
    long keys,
    int valueBytes,
    Shape shape,
    String codec) {
  static final Workload USUAL = new Workload("usual", 12, 20_000_000, 2_000_000, 100, Shape.EVEN);
  static final int SPLIT_EVERY = 1_000;

  /** Values are windows into this much text, so that they compress about as JSON does. */
  private static final int TEXT_BYTES = 4 << 20;

  private static final byte[] TEXT = text(new SplittableRandom(1));

  /** A prime, so that the records run through every key once in each lap. */
  private static final long STRIDE = 15_485_863;

  enum Shape {
    EVEN,
    /** One key has every second record. */
    HOT_KEY,
    /** Some keys also get a record in the next partition. */
    SPLIT,
    /** Keys are Avro records of one string, behind schema id 1. */
    AVRO_KEYS,
    /** Values are JSON, whose last field counts each key's records. */
    VERSIONED
  }

  Workload(String topic, int partitions, long records, long keys, int valueBytes, Shape shape) {
    this(topic, partitions, records, keys, valueBytes, shape, "none");
  }

  /** Returns the usual work with one thing changed. */
  static Workload usual(String topic, int partitions, Shape shape, String codec) {
    return new Workload(
        topic, partitions, USUAL.records, USUAL.keys, USUAL.valueBytes, shape, codec);
  }

  static byte[] key(long number) {
    byte[] key = "customer-00000000".getBytes(UTF_8);
    long rest = number;
    for (int i = key.length - 1; rest > 0; i--, rest /= 10) {
      key[i] = (byte) ('0' + rest % 10);
    }
    return key;
  }

  void write(Sandbox broker) {
    broker.createTopic(topic, partitions, Map.of("max.message.bytes", "2000000"));
    append(broker);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Every run checks the number of records.
  void append(Sandbox broker) {
    boolean hot = shape == Shape.HOT_KEY;
    SplittableRandom random = new SplittableRandom(1);
    int batchBytes = Math.min(262_144, (64 << 20) / partitions);
    try (KafkaProducer<byte[], byte[]> producer =
        broker.producer(
            Map.of(
                "batch.size",
                batchBytes,
                "compression.type",
                codec,
                "linger.ms",
                200,
                "buffer.memory",
                256 << 20,
                "max.request.size",
                2_000_000))) {
      for (long i = 0; i < records; i++) {
        long number = hot ? (i % 2 == 0 ? 0 : i / 2) : i;
        // Each lap starts elsewhere, so that no cache can learn the order.
        byte[] key = key(hot && number == 0 ? 0 : (number + number / keys * 7_919) * STRIDE % keys);
        if (shape == Shape.AVRO_KEYS) {
          key =
              WireFormat.frame(
                  1,
                  ByteBuffer.allocate(1 + key.length)
                      .put((byte) (2 * key.length))
                      .put(key)
                      .array());
        }
        int start = random.nextInt(TEXT.length - valueBytes);
        byte[] value =
            shape == Shape.VERSIONED
                ? json(random, i / keys)
                : Arrays.copyOfRange(TEXT, start, start + valueBytes);
        producer.send(new ProducerRecord<>(topic, key, value));
        if (shape == Shape.SPLIT && i % SPLIT_EVERY == 0) {
          producer.send(
              new ProducerRecord<>(
                  topic,
                  (Schemes.MURMUR2.partition(key, partitions) + 1) % partitions,
                  key,
                  value));
        }
      }
    }
  }

  private byte[] json(SplittableRandom random, long version) {
    String start =
        "{\"order\":"
            + random.nextInt(100_000_000)
            + ",\"status\":\"shipped\",\"cents\":"
            + random.nextInt(100_000)
            + ",\"note\":\"";
    String end = "\",\"version\":" + version + "}";
    return (start + "x".repeat(valueBytes - start.length() - end.length()) + end).getBytes(UTF_8);
  }

  private static byte[] text(SplittableRandom random) {
    StringBuilder text = new StringBuilder();
    while (text.length() < TEXT_BYTES) {
      text.append("{\"order\":")
          .append(random.nextInt(100_000_000))
          .append(",\"status\":\"shipped\",\"cents\":")
          .append(random.nextInt(100_000))
          .append('}');
    }
    return text.toString().getBytes(UTF_8);
  }
}

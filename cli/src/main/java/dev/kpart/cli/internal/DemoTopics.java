package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.internal.IncompleteException;
import dev.kpart.sandbox.internal.Sandbox;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntPredicate;
import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Stages the demo's topics with the real Java producer. Each tells of the last few hours. */
record DemoTopics(Sandbox sandbox) {
  static final String HEALTHY = "payments";
  static final String MIXED = "orders";
  static final String GROWN = "accounts";

  private static final int CUSTOMERS = 1_000;
  private static final int MIXED_PARTITIONS = 12;

  void stage() {
    sandbox.createTopic(HEALTHY, 6);
    sandbox.createTopic(MIXED, MIXED_PARTITIONS);
    sandbox.createTopic(GROWN, 6);
    write(HEALTHY, 4, 4, event -> false);
    write(MIXED, 4, 4, event -> event % 37 == 4 || event % CUSTOMERS >= 950);
    write(GROWN, 4, 2, event -> false);
    sandbox.growTopic(GROWN, 8);
    write(GROWN, 2, 2, event -> false);
  }

  static String customer(int number) {
    return String.format(Locale.ROOT, "cust-%05d", number);
  }

  /** Writes one event an hour for each customer. The second client is librdkafka's CRC-32 rule. */
  private void write(String topic, int hoursAgo, int hours, IntPredicate bySecondClient) {
    long start = Instant.now().minus(Duration.ofHours(hoursAgo)).toEpochMilli();
    long step = Duration.ofHours(1).toMillis() / CUSTOMERS;
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    try (Producer<byte[], byte[]> producer = sandbox.producer()) {
      for (int event = 0; event < hours * CUSTOMERS; event++) {
        byte[] key = customer(event % CUSTOMERS).getBytes(UTF_8);
        byte[] value = ("{\"step\":" + (1 + event / CUSTOMERS) + "}").getBytes(UTF_8);
        Integer partition = bySecondClient.test(event) ? crc32Partition(key) : null;
        sent.add(
            producer.send(
                new ProducerRecord<>(topic, partition, start + event * step, key, value)));
      }
      for (Future<RecordMetadata> record : sent) {
        record.get();
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new IncompleteException("The demo's broker did not take its records; run it again.", e);
    }
  }

  private static int crc32Partition(byte[] key) {
    CRC32 crc = new CRC32();
    crc.update(key);
    return (int) (crc.getValue() % MIXED_PARTITIONS);
  }
}

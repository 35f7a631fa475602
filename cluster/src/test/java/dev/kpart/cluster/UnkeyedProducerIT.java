package dev.kpart.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.plan.UnkeyedModel;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The unkeyed model against the real Java producer on a real broker. */
class UnkeyedProducerIT {
  /** Enough that a repeated draw, which doubles a run, seldom happens and never sets the median. */
  private static final int PARTITIONS = 24;

  private static String topic;

  @BeforeAll
  static void createTopic() {
    topic = SharedBroker.topic("unkeyed", PARTITIONS);
  }

  @ParameterizedTest
  @CsvSource({"100, 4096", "100, 0", "1000, 16384", "5000, 16384", "20000, 16384"})
  void aBurst(int recordSize, int batchSize) throws Exception {
    long modelled = model(recordSize, batchSize).run().medianRun();
    try (var producer = producer(batchSize, 5)) {
      assertClose(modelled, send(producer, recordSize, modelled * 100, () -> {}));
    }
  }

  /**
   * A batch of hundreds of records takes long enough to fill that the producer's sending thread may
   * take it unfinished, the more so on a busy machine. A callback holds that thread meanwhile.
   */
  @ParameterizedTest
  @CsvSource({"10, 16384", "100, 16384", "100, 65536", "1000, 131072"})
  void aBurstThatOutrunsTheSendingThread(int recordSize, int batchSize) throws Exception {
    long modelled = model(recordSize, batchSize).run().medianRun();
    Semaphore held = new Semaphore(0);
    Semaphore released = new Semaphore(0);
    try (var producer = producer(batchSize, 5)) {
      var unused =
          producer.send(
              new ProducerRecord<>(topic, 0, null, new byte[0]),
              (metadata, failure) -> {
                held.release();
                released.acquireUninterruptibly();
              });
      held.acquire();
      List<Future<RecordMetadata>> sent;
      try {
        sent = send(producer, recordSize, modelled * 25, () -> {});
      } finally {
        released.release();
      }
      assertClose(modelled, sent);
    }
  }

  @ParameterizedTest
  @CsvSource({"100, 16384", "1000, 16384", "10, 2048"})
  void recordsSentSingly(int recordSize, int batchSize) throws Exception {
    long modelled = model(recordSize, batchSize).rate(10).run().medianRun();
    try (var producer = producer(batchSize, 0)) {
      assertClose(modelled, send(producer, recordSize, modelled * 14, producer::flush));
    }
  }

  @Test
  void aSteadyRateThatFillsBatches() throws Exception {
    long modelled = model(100, 16_384).rate(1_000).lingerMs(60_000).run().medianRun();
    List<Future<RecordMetadata>> sent;
    try (var producer = producer(16_384, 60_000)) {
      sent = send(producer, 100, modelled * 14, () -> LockSupport.parkNanos(1_000_000));
    }
    assertClose(modelled, sent);
  }

  private static UnkeyedModel model(int recordSize, int batchSize) {
    return UnkeyedModel.of(PARTITIONS, 200_000, recordSize).batchSize(batchSize);
  }

  private static KafkaProducer<byte[], byte[]> producer(int batchSize, int lingerMs) {
    return SharedBroker.get().producer(Map.of("batch.size", batchSize, "linger.ms", lingerMs));
  }

  private static List<Future<RecordMetadata>> send(
      KafkaProducer<byte[], byte[]> producer, int recordSize, long records, Runnable afterEach) {
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    for (long i = 0; i < records; i++) {
      sent.add(producer.send(new ProducerRecord<>(topic, new byte[recordSize])));
      afterEach.run();
    }
    return sent;
  }

  private static void assertClose(long modelled, List<Future<RecordMetadata>> sent)
      throws Exception {
    List<Long> runs = new ArrayList<>();
    long length = 1;
    for (int i = 1; i < sent.size(); i++, length++) {
      if (sent.get(i).get().partition() != sent.get(i - 1).get().partition()) {
        runs.add(length);
        length = 0;
      }
    }
    assertThat(runs).as("runs of the real producer").hasSizeGreaterThan(4);
    long median = runs.stream().sorted().toList().get((runs.size() - 1) / 2);
    assertThat(modelled).isCloseTo(median, Percentage.withPercentage(5));
  }
}

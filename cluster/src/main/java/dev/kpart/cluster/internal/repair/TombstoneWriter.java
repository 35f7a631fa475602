package dev.kpart.cluster.internal.repair;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.Progress;
import dev.kpart.internal.table.KeyRows;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/** Needs no transaction: a repeated tombstone does no harm, so a broken repair is run again. */
final class TombstoneWriter implements AutoCloseable {
  private final Connection connection;
  private final String topic;
  private final Progress progress;
  private final Producer<byte[], byte[]> producer;
  private final AtomicReference<Exception> failure = new AtomicReference<>();

  TombstoneWriter(Connection connection, String topic, Progress progress) {
    this.connection = connection;
    this.topic = topic;
    this.progress = progress;
    this.producer = connection.producer(Map.of("linger.ms", 0));
  }

  void write(Key key, int partition) {
    ProducerRecord<byte[], byte[]> tombstone =
        new ProducerRecord<>(topic, partition, key.bytes(), null);
    tombstone.headers().add(KeyRows.REPAIR_HEADER, new byte[0]);
    attempt(
        () -> {
          var unused =
              producer.send(
                  tombstone,
                  (written, e) -> {
                    failure.compareAndSet(null, e);
                    progress.advance(1);
                  });
        });
  }

  /** Waits until every tombstone is acknowledged. */
  void flush() {
    attempt(producer::flush);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private void attempt(Runnable call) {
    try {
      call.run();
    } catch (KafkaException e) {
      failure.compareAndSet(null, e);
    }
    Exception first = failure.get();
    if (first != null) {
      throw connection.explain("write every tombstone to " + topic, first);
    }
  }
}

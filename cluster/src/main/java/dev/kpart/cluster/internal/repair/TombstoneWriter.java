package dev.kpart.cluster.internal.repair;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.cluster.internal.UnacknowledgedWrites;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Progress;
import dev.kpart.internal.table.KeyRows;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/** Needs no transaction: a repeated tombstone does no harm, so a broken repair is run again. */
final class TombstoneWriter implements AutoCloseable {
  private final Connection connection;
  private final String topic;
  private final Progress progress;
  private final KafkaProducer<byte[], byte[]> producer;
  private final UnacknowledgedWrites unacknowledged;
  private final RateLimit.Meter rate;

  TombstoneWriter(Connection connection, String topic, Progress progress) {
    this.connection = connection;
    this.topic = topic;
    this.progress = progress;
    this.producer = connection.producer(Map.of("linger.ms", 0));
    this.unacknowledged = new UnacknowledgedWrites(connection);
    this.rate = connection.writeLimit().writing(producer);
  }

  void write(Key key, int partition) {
    ProducerRecord<byte[], byte[]> tombstone =
        new ProducerRecord<>(topic, partition, key.bytes(), null);
    tombstone.headers().add(KeyRows.REPAIR_HEADER, new byte[0]);
    Pause.of(rate.pause());
    attempt(
        () -> {
          var unused = producer.send(tombstone, unacknowledged.add(key.length()));
        });
    progress.advance(1);
  }

  /** Waits until every tombstone is acknowledged. */
  void flush() {
    attempt(unacknowledged::awaitAll);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private void attempt(Runnable call) {
    try {
      call.run();
    } catch (KafkaException e) {
      throw connection.explain("write every tombstone to " + topic, e);
    }
  }
}

package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.migrate.Doubt;
import java.time.Duration;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Where a copy goes: to the target, or in a plan nowhere. */
interface Destination {
  Future<RecordMetadata> write(
      int partition, ConsumerRecord<byte[], byte[]> record, long time, int bytes);

  /** Returns how long to wait before the next write, to keep to --max-rate. */
  Duration pause();

  void doubt(Doubt doubt);

  /** Waits until every write is acknowledged. */
  void flush();

  RecordMetadata await(Future<RecordMetadata> write);

  /** Makes the state and everything written since the last commit visible, all or nothing. */
  void commit(State state);
}

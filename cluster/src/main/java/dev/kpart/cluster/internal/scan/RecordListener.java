package dev.kpart.cluster.internal.scan;

import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Takes one thread's records, each partition's in order. Keys and values are views of a whole
 * fetch: copy what must be kept.
 */
@FunctionalInterface
public interface RecordListener extends AutoCloseable {
  void accept(ConsumerRecord<ByteBuffer, ByteBuffer> record);

  /** Returns the offset before which the reader may leave the rest of a partition unread. */
  default long wantedFrom(int partition) {
    return 0;
  }

  /** Called on the reading thread after its last record. */
  @Override
  default void close() {}
}

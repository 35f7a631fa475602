package dev.kpart.cluster.internal.scan;

import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Takes one thread's records, each partition's in order. Keys and values are views of a whole
 * fetch: copy what must be kept.
 */
@FunctionalInterface
public interface RecordSink extends AutoCloseable {
  void accept(ConsumerRecord<ByteBuffer, ByteBuffer> record);

  /**
   * Chooses what a record holds as its key, while it is parsed. A poll's records are all in memory
   * at once, decompressed, so drop what is not needed. Not called for a null key.
   */
  default @Nullable ByteBuffer retainKey(ByteBuffer key) {
    return key;
  }

  /** The same for the value, called just after. Its size stays in the record either way. */
  default @Nullable ByteBuffer retainValue(ByteBuffer value) {
    return value;
  }

  /** Called on the reading thread after its last record. */
  @Override
  default void close() {}
}

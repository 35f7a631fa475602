package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.scan.RecordSink;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A sink whose records hold a copy of their key and no value, so that a fetch stays small. */
interface KeysOnly extends RecordSink {
  @Override
  default ByteBuffer retainKey(ByteBuffer key) {
    byte[] copy = new byte[key.remaining()];
    // Not a relative get: Kafka takes what remains afterwards as the key's size.
    key.get(key.position(), copy);
    return ByteBuffer.wrap(copy);
  }

  @Override
  default @Nullable ByteBuffer retainValue(ByteBuffer value) {
    return null;
  }

  /** Returns the key of a record that such a sink was given. */
  @SuppressWarnings("ByteBufferBackingArray") // It wraps the whole of its own array.
  static byte @Nullable [] key(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return record.key() == null ? null : record.key().array();
  }

  /** Returns a whole record as such a sink would get it. */
  static ConsumerRecord<ByteBuffer, ByteBuffer> view(ConsumerRecord<byte[], byte[]> record) {
    return new ConsumerRecord<>(
        record.topic(),
        record.partition(),
        record.offset(),
        record.timestamp(),
        record.timestampType(),
        record.serializedKeySize(),
        record.serializedValueSize(),
        record.key() == null ? null : ByteBuffer.wrap(record.key()),
        null,
        record.headers(),
        record.leaderEpoch());
  }
}

package dev.kpart.cluster.internal.scan;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Ends a poll once its records hold so many bytes. Kafka's consumer limits only how many records it
 * decompresses at once. But when a deserializer fails, it returns the records before that one, and
 * starts the next poll with it.
 */
final class PollBudget {
  private final long bytes;
  private byte @Nullable [] lastArray;
  private long spent;
  private @Nullable Headers lastRecord;

  PollBudget(long bytes) {
    this.bytes = bytes;
  }

  void reset() {
    spent = 0;
  }

  /** Returns a deserializer that hands over the fetched bytes themselves. */
  Deserializer<ByteBuffer> deserializer() {
    return new Deserializer<>() {
      @Override
      public ByteBuffer deserialize(String topic, Headers headers, ByteBuffer data) {
        spend(headers, data);
        return data;
      }

      @Override
      public ByteBuffer deserialize(String topic, byte[] data) {
        return ByteBuffer.wrap(data);
      }
    };
  }

  /** A decompressed record has an array of its own, while others share their fetch's. */
  @SuppressWarnings({"ByteBufferBackingArray", "ReferenceEquality"})
  private void spend(Headers record, ByteBuffer data) {
    // Never between a key and its value, so that every poll takes at least one record.
    if (spent > bytes && record != lastRecord) {
      throw new SerializationException("This poll is full.");
    }
    lastRecord = record;
    if (data.array() != lastArray) {
      lastArray = data.array();
      spent += lastArray.length;
    }
  }
}

package dev.kpart.cluster.internal.batches;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.kafka.common.memory.MemoryPool;

/**
 * Receives answers into the arrays of earlier ones. Clearing a new array for each costs a tenth of
 * an audit.
 */
final class FetchBuffers implements MemoryPool {
  private static final int WORTH_KEEPING_BYTES = 128 << 10;

  private final Deque<byte[]> spare = new ArrayDeque<>();

  @Override
  public ByteBuffer tryAllocate(int bytes) {
    if (bytes < WORTH_KEEPING_BYTES) {
      return ByteBuffer.allocate(bytes);
    }
    byte[] array = spare.poll();
    if (array == null || array.length < bytes) {
      // Answers differ a little in size.
      array = new byte[bytes + Math.min(bytes / 8, WORTH_KEEPING_BYTES)];
    }
    return ByteBuffer.wrap(array).slice(0, bytes);
  }

  /** Takes back the array behind any part of an answer that is no longer read. */
  @SuppressWarnings("ByteBufferBackingArray") // The whole array is wanted.
  void recycle(ByteBuffer part) {
    if (part.array().length >= WORTH_KEEPING_BYTES && !spare.contains(part.array())) {
      spare.push(part.array());
    }
  }

  /** Kafka calls this for an answer that it drops, whose array is left to the collector. */
  @Override
  public void release(ByteBuffer dropped) {}

  @Override
  public long size() {
    return Long.MAX_VALUE;
  }

  @Override
  public long availableMemory() {
    return Long.MAX_VALUE;
  }

  @Override
  public boolean isOutOfMemory() {
    return false;
  }
}

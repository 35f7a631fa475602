package dev.kpart.internal.spill;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A sequence of items in a spill file: written once, then read once in the same order. */
final class Spool<T> {
  /** Small, since one block of every spool is in memory while they are read side by side. */
  private static final int BLOCK_BYTES = 16 << 10;

  private final SpillFile file;
  private final Codec<T> codec;
  private final Deque<SpillFile.Segment> blocks = new ArrayDeque<>();
  private ByteBuffer block = ByteBuffer.allocate(0);

  Spool(SpillFile file, Codec<T> codec) {
    this.file = file;
    this.codec = codec;
  }

  void add(T item) {
    int size = codec.size(item);
    if (block.remaining() < Integer.BYTES + size) {
      seal();
      block = ByteBuffer.allocate(Math.max(BLOCK_BYTES, Integer.BYTES + size));
    }
    codec.write(item, block.putInt(size));
  }

  /** Writes what is still in memory. Call it before the first read. */
  void seal() {
    if (block.position() > 0) {
      blocks.add(file.put(Arrays.copyOf(block.array(), block.position())));
    }
    block = ByteBuffer.allocate(0);
  }

  /** Returns the next item, or null after the last. */
  @Nullable T next() {
    if (!block.hasRemaining()) {
      if (blocks.isEmpty()) {
        return null;
      }
      block = ByteBuffer.wrap(file.get(blocks.remove()));
    }
    int size = block.getInt();
    T item = codec.read(block.slice(block.position(), size));
    block.position(block.position() + size);
    return item;
  }
}

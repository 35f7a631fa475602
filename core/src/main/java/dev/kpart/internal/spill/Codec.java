package dev.kpart.internal.spill;

import dev.kpart.Key;
import java.nio.ByteBuffer;

/** Turns items into bytes for a temporary file, and back. */
public interface Codec<T> {
  /** Returns exactly how many bytes {@link #write} takes. */
  int size(T item);

  void write(T item, ByteBuffer to);

  /** Reads the one item that fills the buffer. */
  T read(ByteBuffer from);

  /** Reads a key that was written last. */
  static Key restAsKey(ByteBuffer from) {
    return Key.of(from.array(), from.arrayOffset() + from.position(), from.remaining());
  }
}

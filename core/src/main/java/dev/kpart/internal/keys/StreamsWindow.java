package dev.kpart.internal.keys;

import dev.kpart.Scheme;

/** Kafka Streams appends a window to a key, but hashes the key without it. */
public enum StreamsWindow implements KeyCodec {
  /** A time window's start. */
  TIME(8),
  /** A window store's changelog adds a sequence number. */
  STORED(12),
  SESSION(16);

  private final int bytes;

  StreamsWindow(int bytes) {
    this.bytes = bytes;
  }

  /**
   * Returns how much of a key is hashed, where keys are known to end in so many bytes of window.
   */
  public static int hashedLength(int keyLength, int windowBytes) {
    return keyLength >= windowBytes ? keyLength - windowBytes : keyLength;
  }

  /** A window begins with a time in milliseconds, whose two highest bytes are zero. */
  @Override
  public long hash(Scheme scheme, byte[] array, int offset, int length) {
    int window = offset + length - bytes;
    return window > offset && array[window] == 0 && array[window + 1] == 0
        ? scheme.hash(array, offset, length - bytes)
        : NO_HASH;
  }

  @Override
  public int windowBytes() {
    return bytes;
  }
}

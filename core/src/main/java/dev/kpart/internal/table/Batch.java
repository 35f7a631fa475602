package dev.kpart.internal.table;

import java.util.Arrays;

/** Records waiting for one lane, so that they share a lock and their cache misses overlap. */
final class Batch {
  static final int RECORDS = 128;
  private static final int KEY_BYTES = 64 * RECORDS;

  private final int[] hashes = new int[RECORDS];
  private final int[] keyLengths = new int[RECORDS];
  private final int[] partitions = new int[RECORDS];
  private final long[] numbers = new long[4 * RECORDS];
  private byte[] keys = new byte[KEY_BYTES];
  private int keyBytes;
  private int size;

  @SuppressWarnings(
      "UnusedVariable") // Written so that the JIT keeps the loads that warm the cache.
  private long touched;

  /** Takes the arguments of {@link RowArena#add}, and returns whether the batch is now full. */
  boolean add(
      int hash,
      byte[] key,
      int keyOffset,
      int keyLength,
      int partition,
      long records,
      long bytes,
      long lastOffset,
      long time) {
    int length = Math.max(0, keyLength);
    if (keyBytes + length > keys.length) {
      keys = Arrays.copyOf(keys, keyBytes + length + KEY_BYTES / 8);
    }
    System.arraycopy(key, keyOffset, keys, keyBytes, length);
    keyBytes += length;
    int i = size++;
    hashes[i] = hash;
    keyLengths[i] = keyLength;
    partitions[i] = partition;
    numbers[4 * i] = records;
    numbers[4 * i + 1] = bytes;
    numbers[4 * i + 2] = lastOffset;
    numbers[4 * i + 3] = time;
    return size == RECORDS || keyBytes >= KEY_BYTES;
  }

  void moveTo(RowArena rows) {
    touched = rows.touch(hashes, keyLengths, size);
    for (int i = 0, at = 0; i < size; at += Math.max(0, keyLengths[i++])) {
      rows.add(
          hashes[i],
          keys,
          at,
          keyLengths[i],
          partitions[i],
          numbers[4 * i],
          numbers[4 * i + 1],
          numbers[4 * i + 2],
          numbers[4 * i + 3]);
    }
    size = 0;
    keyBytes = 0;
    if (keys.length > 4 * KEY_BYTES) {
      keys = new byte[KEY_BYTES];
    }
  }
}

package dev.kpart.internal.table;

import dev.kpart.internal.hash.LittleEndian;
import java.util.Arrays;

/**
 * Records that wait for one {@link RowArena}, so that their cache misses overlap. Keys are held as
 * longs, which are copied and compared without a call.
 */
final class Batch {
  static final int RECORDS = 128;

  // An entry has these fields, and then its key's words.
  static final int COUNT = 0;
  static final int BYTES = 1;
  static final int LAST_OFFSET = 2;
  static final int TIME = 3;

  /** The key's length in the high half, and the partition in the low one. */
  static final int IDENTITY = 4;

  private static final int USUAL_LONGS = 12 * RECORDS;

  final int[] hashes = new int[RECORDS];

  /** Where each entry starts, and where the last ends. */
  final int[] starts = new int[RECORDS + 1];

  long[] entries = new long[USUAL_LONGS];
  int size;

  /** Returns how many longs a key takes. */
  static int words(int keyLength) {
    return (keyLength + Long.BYTES - 1) >> 3;
  }

  /** Writes a key's words as bytes again, to an array of at least eight. */
  static void unpack(long[] words, int at, int keyLength, byte[] to) {
    for (int i = 0; i < words(keyLength); i++) {
      LittleEndian.putLong(
          to, Math.min(i << 3, Math.max(0, keyLength - Long.BYTES)), words[at + i]);
    }
  }

  /**
   * Returns whether the batch is now full. {@code lastOffset} is as in {@link Rows#LAST_OFFSET}.
   */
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
    int at = starts[size];
    int end = at + IDENTITY + 1 + words(keyLength);
    if (end > entries.length) {
      entries = Arrays.copyOf(entries, end + USUAL_LONGS / 8);
    }
    long[] to = entries;
    to[at + COUNT] = records;
    to[at + BYTES] = bytes;
    to[at + LAST_OFFSET] = lastOffset;
    to[at + TIME] = time;
    to[at + IDENTITY] = (long) keyLength << 32 | partition;
    if (keyLength >= Long.BYTES) {
      for (int word = at + IDENTITY + 1, from = keyOffset; word < end - 1; from += Long.BYTES) {
        to[word++] = LittleEndian.getLong(key, from);
      }
      // The last word may overlap the one before it.
      to[end - 1] = LittleEndian.getLong(key, keyOffset + keyLength - Long.BYTES);
    } else if (keyLength > 0) {
      long word = 0;
      for (int i = keyLength - 1; i >= 0; i--) {
        word = word << 8 | (key[keyOffset + i] & 0xff);
      }
      to[end - 1] = word;
    }
    hashes[size++] = hash;
    starts[size] = end;
    return size == RECORDS || end >= USUAL_LONGS;
  }

  void moveTo(RowArena rows) {
    rows.add(this);
    size = 0;
    if (entries.length > 4 * USUAL_LONGS) {
      entries = new long[USUAL_LONGS];
    }
  }
}

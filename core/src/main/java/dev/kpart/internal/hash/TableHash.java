package dev.kpart.internal.hash;

/** kpart's own 64-bit hash, for tables, shards and samples. Unrelated to any client's. */
public final class TableHash {
  private static final long ODD = 0x9e3779b97f4a7c15L;

  private TableHash() {}

  public static long of(byte[] array, int offset, int length) {
    long h = length * ODD;
    int end = offset + length;
    long last = 0;
    if (length >= Long.BYTES) {
      for (int i = offset; i < end - Long.BYTES; i += Long.BYTES) {
        h = (h ^ LittleEndian.getLong(array, i)) * ODD;
        h ^= h >>> 29;
      }
      last = LittleEndian.getLong(array, end - Long.BYTES);
    } else {
      for (int i = offset; i < end; i++) {
        last = last << 8 | (array[i] & 0xff);
      }
    }
    return mix(h ^ last);
  }

  /** Combines a hash with a small number, such as a partition. */
  public static long with(long hash, int number) {
    return mix(hash + (number + 1) * ODD);
  }

  /** SplitMix64's finalizer. */
  private static long mix(long value) {
    long h = (value ^ value >>> 30) * 0xbf58476d1ce4e5b9L;
    h = (h ^ h >>> 27) * 0x94d049bb133111ebL;
    return h ^ h >>> 31;
  }
}

package dev.kpart.internal.hash;

/** Erlang's {@code phash2} of a binary: Jenkins' lookup2 (1996), cut to 27 bits. */
final class Phash2 {
  private static final int GOLDEN_RATIO = 0x9e3779b9;
  private static final int SEED = 0x08d12e65;
  private static final int LOW_27_BITS = (1 << 27) - 1;

  private Phash2() {}

  static int of(byte[] array, int offset, int length) {
    if (length == 0) {
      return SEED & LOW_27_BITS;
    }
    int end = offset + length;
    int a = GOLDEN_RATIO;
    int b = GOLDEN_RATIO;
    int c = SEED;
    for (int i = offset; i <= end; i += 12) {
      a += LittleEndian.getPadded(array, i, end);
      b += LittleEndian.getPadded(array, i + 4, end);
      int third = LittleEndian.getPadded(array, i + 8, end);
      // The last block, which may be empty, keeps its third word's low byte for the length.
      c += end - i >= 12 ? third : (third << 8) + length;
      a = (a - b - c) ^ c >>> 13;
      b = (b - c - a) ^ a << 8;
      c = (c - a - b) ^ b >>> 13;
      a = (a - b - c) ^ c >>> 12;
      b = (b - c - a) ^ a << 16;
      c = (c - a - b) ^ b >>> 5;
      a = (a - b - c) ^ c >>> 3;
      b = (b - c - a) ^ a << 10;
      c = (c - a - b) ^ b >>> 15;
    }
    return c & LOW_27_BITS;
  }
}

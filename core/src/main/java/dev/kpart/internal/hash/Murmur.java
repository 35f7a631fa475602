package dev.kpart.internal.hash;

/** Kafka's MurmurHash2, and the ports of it that went wrong in different ways. */
final class Murmur {
  private static final int SEED = 0x9747b28c;
  private static final int M = 0x5bd1e995;

  private Murmur() {}

  static int murmur2(byte[] array, int offset, int length) {
    return murmur2(array, offset, length, SEED);
  }

  static int murmur2(byte[] array, int offset, int length, int seed) {
    int h = blocks(array, offset, length, seed);
    int left = length & 3;
    if (left != 0) {
      int end = offset + length;
      // One load that overlaps the last block is quicker than up to three single bytes.
      int tail =
          length > 3
              ? LittleEndian.getInt(array, end - 4) >>> (32 - 8 * left)
              : LittleEndian.getPadded(array, offset, end);
      h = (h ^ tail) * M;
    }
    return finish(h);
  }

  /** C's {@code char} is signed on x86, so a tail byte from 0x80 up sets all the bits above it. */
  static int signedTail(byte[] array, int offset, int length) {
    int h = blocks(array, offset, length, SEED);
    int left = length & 3;
    for (int i = 0; i < left; i++) {
      h ^= array[offset + length - left + i] << (8 * i);
    }
    return finish(left == 0 ? h : h * M);
  }

  /** Multiplies in doubles, and mixes a partial last block both as a block and as the tail. */
  static int kafkaJsLegacy(byte[] array, int offset, int length) {
    int end = offset + length;
    int h = SEED ^ length;
    for (int i = offset; i < end; i += 4) {
      int k = timesMRounded(LittleEndian.getPadded(array, i, end));
      h = timesMRounded(h) ^ timesMRounded(k ^ k >>> 24);
    }
    if ((length & 3) != 0) {
      h = timesMRounded(h ^ LittleEndian.getPadded(array, end - (length & 3), end));
    }
    h = timesMRounded(h ^ h >>> 13);
    return h ^ h >>> 15;
  }

  /** MurmurHash3's blocks, with a tail whose cases were meant to fall through and do not. */
  static int murmur3Misport(byte[] array, int offset, int length) {
    int left = length & 3;
    int tail = offset + length - left;
    int h = blocks3(array, offset, tail, SEED);
    if (left != 0) {
      h ^= (array[tail + left - 1] & 0xff) << (8 * (left - 1));
    }
    if (left == 1) {
      h = Integer.rotateLeft(h * 0xcc9e2d51, 13) * 0x1b873593;
    }
    return finish3(h ^ length);
  }

  /** The real 32-bit MurmurHash3 with no seed, which is what most "murmur" libraries give. */
  static int murmur3(byte[] array, int offset, int length) {
    int tail = offset + (length & ~3);
    int h = blocks3(array, offset, tail, 0);
    if (tail < offset + length) {
      h ^= scramble3(LittleEndian.getPadded(array, tail, offset + length));
    }
    return finish3(h ^ length);
  }

  private static int blocks3(byte[] array, int start, int end, int seed) {
    int h = seed;
    for (int i = start; i < end; i += 4) {
      h = Integer.rotateLeft(h ^ scramble3(LittleEndian.getInt(array, i)), 13) * 5 + 0xe6546b64;
    }
    return h;
  }

  private static int scramble3(int block) {
    return Integer.rotateLeft(block * 0xcc9e2d51, 15) * 0x1b873593;
  }

  private static int finish3(int hash) {
    int h = (hash ^ hash >>> 16) * 0x85ebca6b;
    h = (h ^ h >>> 13) * 0xc2b2ae35;
    return h ^ h >>> 16;
  }

  private static int blocks(byte[] array, int offset, int length, int seed) {
    int h = seed ^ length;
    for (int i = 0; i < length >> 2; i++) {
      int k = LittleEndian.getInt(array, offset + (i << 2)) * M;
      h = (h * M) ^ ((k ^ k >>> 24) * M);
    }
    return h;
  }

  private static int finish(int hash) {
    int h = (hash ^ hash >>> 13) * M;
    return h ^ h >>> 15;
  }

  private static int timesMRounded(int value) {
    return (int) (long) ((double) value * M);
  }
}

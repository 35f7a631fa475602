package dev.kpart.internal.writers;

import dev.kpart.Scheme;
import dev.kpart.internal.hash.Recipe;

/** How readily a scheme's hash matches by accident when sequential ids are placed in a pattern. */
public enum HashWeakness {
  NONE,
  /** Each bit is the parity of some of the key's bits, which can show at small counts. */
  CRC,
  /** Keys that differ in the last byte have hashes a fixed step apart. */
  FNV,
  /** Consecutive keys have consecutive hashes. */
  POLYNOMIAL;

  public static HashWeakness of(Scheme scheme) {
    return switch (Recipe.of(scheme.name()).hash()) {
      case STRING_HASH_CODE, ARRAY_HASH_CODE -> POLYNOMIAL;
      case FNV1A -> FNV;
      case CRC_32 -> CRC;
      case MURMUR2, MURMUR2_SIGNED_TAIL, MURMUR2_KAFKAJS, MURMUR3_MISPORT, PHASH2 -> NONE;
      case MURMUR2_SEED_0, MURMUR3_SEED_0, LOOKUP3 -> NONE;
    };
  }

  /** These hashes' lowest bit is the parity of the key's bytes, so they are tied to each other. */
  boolean followsParity() {
    return this == FNV || this == POLYNOMIAL;
  }
}

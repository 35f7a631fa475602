package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.internal.hash.Hash;

/** How readily a scheme's hash matches by accident when sequential ids are placed in a pattern. */
enum Weakness {
  NONE,
  /** Each bit is the parity of some of the key's bits, which can show at small counts. */
  CRC,
  /** Keys that differ in the last byte have hashes a fixed step apart. */
  FNV,
  /** Consecutive keys have consecutive hashes. */
  POLYNOMIAL;

  static Weakness of(Scheme scheme) {
    String function = scheme.explain(Key.of(""), 1).hashFunction();
    if (function.equals(Hash.STRING_HASH_CODE.title())
        || function.equals(Hash.ARRAY_HASH_CODE.title())) {
      return POLYNOMIAL;
    }
    return function.equals(Hash.FNV1A.title())
        ? FNV
        : function.equals(Hash.CRC_32.title()) ? CRC : NONE;
  }

  /** These hashes' lowest bit is the parity of the key's bytes, so they are tied to each other. */
  boolean followsParity() {
    return this == FNV || this == POLYNOMIAL;
  }
}

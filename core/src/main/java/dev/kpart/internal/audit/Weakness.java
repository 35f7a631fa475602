package dev.kpart.internal.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Scheme;

/** How readily a scheme's hash matches by accident when sequential ids are placed in a pattern. */
enum Weakness {
  NONE,
  /** The low bits follow a few bits of the key, which shows at small counts. */
  LOW_BITS,
  /** Consecutive keys have consecutive hashes. */
  POLYNOMIAL;

  static Weakness of(Scheme scheme) {
    byte[] keys = "k0k1k2".getBytes(UTF_8);
    if (scheme.hash(keys, 2, 2) - scheme.hash(keys, 0, 2) == 1
        && scheme.hash(keys, 4, 2) - scheme.hash(keys, 2, 2) == 1) {
      return POLYNOMIAL;
    }
    return scheme.name().startsWith("crc32") || scheme.name().startsWith("fnv1a") ? LOW_BITS : NONE;
  }
}

package dev.kpart.internal.hash;

import java.util.zip.CRC32;

/** The hash functions that Kafka clients apply to a key. */
public enum Hash {
  MURMUR2("MurmurHash2"),
  MURMUR2_SIGNED_TAIL("MurmurHash2 with sign-extended tail bytes"),
  MURMUR2_KAFKAJS("MurmurHash2 in floating point"),
  MURMUR3_MISPORT("MurmurHash3 with a wrong tail"),
  MURMUR2_SEED_0("MurmurHash2 with seed 0"),
  MURMUR3_SEED_0("MurmurHash3 with seed 0"),
  CRC_32("CRC-32"),
  FNV1A("FNV-1a"),
  STRING_HASH_CODE("String.hashCode"),
  ARRAY_HASH_CODE("Arrays.hashCode"),
  PHASH2("Erlang phash2"),
  LOOKUP3("Jenkins' lookup3, cut to 16 bits");

  private static final ThreadLocal<CRC32> CRC = ThreadLocal.withInitial(CRC32::new);

  private final String title;

  Hash(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  @SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11.
  public int of(byte[] array, int offset, int length) {
    switch (this) {
      case MURMUR2:
        return Murmur.murmur2(array, offset, length);
      case MURMUR2_SIGNED_TAIL:
        return Murmur.signedTail(array, offset, length);
      case MURMUR2_KAFKAJS:
        return Murmur.kafkaJsLegacy(array, offset, length);
      case MURMUR3_MISPORT:
        return Murmur.murmur3Misport(array, offset, length);
      case MURMUR2_SEED_0:
        return Murmur.murmur2(array, offset, length, 0);
      case MURMUR3_SEED_0:
        return Murmur.murmur3(array, offset, length);
      case CRC_32:
        return crc32(array, offset, length);
      case FNV1A:
        return fnv1a(array, offset, length);
      case STRING_HASH_CODE:
        return StringHashCode.of(array, offset, length);
      case ARRAY_HASH_CODE:
        return arrayHashCode(array, offset, length);
      case LOOKUP3:
        return Lookup3.of(array, offset, length);
      case PHASH2:
        return Phash2.of(array, offset, length);
    }
    throw new AssertionError(this);
  }

  private static int crc32(byte[] array, int offset, int length) {
    CRC32 crc = CRC.get();
    crc.reset();
    crc.update(array, offset, length);
    return (int) crc.getValue();
  }

  private static int fnv1a(byte[] array, int offset, int length) {
    int h = 0x811c9dc5;
    for (int i = offset; i < offset + length; i++) {
      h = (h ^ (array[i] & 0xff)) * 0x01000193;
    }
    return h;
  }

  private static int arrayHashCode(byte[] array, int offset, int length) {
    int h = 1;
    for (int i = offset; i < offset + length; i++) {
      h = 31 * h + array[i];
    }
    return h;
  }
}

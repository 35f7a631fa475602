package dev.kpart.internal.audit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kpart.KeyType;
import dev.kpart.Scheme;
import dev.kpart.internal.BadInputException;
import org.jspecify.annotations.Nullable;

/** Which bytes a producer hashed, given the key as it is stored or printed. */
public enum KeyView {
  WHOLE(0, null),
  /** Kafka Streams appends a time window's start, but hashes the key without it. */
  TIME_WINDOW(8, null),
  /** A window store's changelog adds a sequence number. */
  STORED_WINDOW(12, null),
  SESSION_WINDOW(16, null),
  /** A deserializer printed the digits of a long. */
  PRINTED_LONG(0, KeyType.LONG),
  PRINTED_INT(0, KeyType.INT);

  /** Stands for the hash of a key that cannot be seen this way. */
  public static final long NO_HASH = Long.MIN_VALUE;

  final int suffix;
  final @Nullable KeyType printedType;

  KeyView(int suffix, @Nullable KeyType printedType) {
    this.suffix = suffix;
    this.printedType = printedType;
  }

  public long hash(Scheme scheme, byte[] array, int offset, int length) {
    if (printedType == null) {
      return suffix == 0 || endsInWindow(array, offset, length)
          ? scheme.hash(array, offset, length - suffix)
          : NO_HASH;
    }
    if (length == 0 || length > 20 || array[offset + length - 1] > '9' || array[offset] > '9') {
      return NO_HASH;
    }
    try {
      byte[] bytes = printedType.encode(new String(array, offset, length, ISO_8859_1));
      return scheme.hash(bytes, 0, bytes.length);
    } catch (BadInputException notANumber) {
      return NO_HASH;
    }
  }

  /** A window begins with a time in milliseconds, whose two highest bytes are zero. */
  private boolean endsInWindow(byte[] array, int offset, int length) {
    int window = offset + length - suffix;
    return window > offset && array[window] == 0 && array[window + 1] == 0;
  }
}

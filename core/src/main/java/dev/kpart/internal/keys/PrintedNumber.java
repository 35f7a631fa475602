package dev.kpart.internal.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kpart.KeyType;
import dev.kpart.Scheme;
import dev.kpart.internal.BadInputException;

/** A binary number that a dump shows as digits, because a deserializer printed it. */
public enum PrintedNumber implements KeyCodec {
  LONG(KeyType.LONG),
  INT(KeyType.INT);

  private final KeyType type;

  PrintedNumber(KeyType type) {
    this.type = type;
  }

  @Override
  public long hash(Scheme scheme, byte[] array, int offset, int length) {
    if (length == 0 || length > 20 || array[offset + length - 1] > '9' || array[offset] > '9') {
      return NO_HASH;
    }
    try {
      byte[] bytes = type.encode(new String(array, offset, length, ISO_8859_1));
      return scheme.hash(bytes, 0, bytes.length);
    } catch (BadInputException notANumber) {
      return NO_HASH;
    }
  }

  @Override
  public KeyType printedType() {
    return type;
  }
}

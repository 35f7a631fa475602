package dev.kpart.internal.keys;

import dev.kpart.Key;
import dev.kpart.internal.hash.LittleEndian;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Confluent's wire format: a zero byte, a four-byte schema id, then the encoded key. */
public enum WireFormat implements KeyCodec {
  CODEC;

  public static final int HEADER = 5;

  /** Every schema id gives the same logical key. */
  @Override
  public @Nullable DecodedKey decode(Key key) {
    byte[] bytes = key.bytes();
    int id = schemaId(bytes, 0, bytes.length);
    if (id < 0) {
      return null;
    }
    Arrays.fill(bytes, 1, HEADER, (byte) 0xff);
    return DecodedKey.binary(KeyForm.WIRE_FORMAT, id, Key.of(bytes));
  }

  /** Returns the schema id if these bytes could be wire format, else -1. A long often could. */
  public static int schemaId(byte[] array, int offset, int length) {
    if (length <= HEADER || array[offset] != 0) {
      return -1;
    }
    int id = Integer.reverseBytes(LittleEndian.getInt(array, offset + 1));
    return id > 0 ? id : -1;
  }

  /** Returns the body behind a header with this schema id. */
  public static byte[] frame(int schemaId, byte[] body) {
    return ByteBuffer.allocate(HEADER + body.length)
        .put((byte) 0)
        .putInt(schemaId)
        .put(body)
        .array();
  }

  /** Returns whether the body reads as one Avro number, or starts with Avro or JSON text. */
  public static boolean hasPlainBody(byte[] array, int offset, int length) {
    int body = offset + HEADER;
    int end = offset + length;
    // Avro writes a union's branch first, and Protobuf framing a message index.
    boolean prefixed = array[body] == 0 || array[body] == 2;
    return isValue(array, body, end)
        || (prefixed && body + 1 < end && isValue(array, body + 1, end));
  }

  private static boolean isValue(byte[] array, int start, int end) {
    int last = start;
    while (last < end - 1 && array[last] < 0) {
      last++;
    }
    if (last == end - 1) {
      return array[last] > 0;
    }
    int first = array[start];
    boolean isJson = (first == '{' || first == '"') && isPrintable(array, start, end);
    int textEnd = start + 1 + first / 2;
    return isJson
        || (first >= 4
            && first % 2 == 0
            && textEnd <= end
            && isPrintable(array, start + 1, textEnd));
  }

  private static boolean isPrintable(byte[] array, int start, int end) {
    for (int i = start; i < end; i++) {
      if (array[i] < ' ') {
        return false;
      }
    }
    return true;
  }
}

package dev.kpart.internal.keys;

import dev.kpart.internal.hash.LittleEndian;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The prefixes that name a key's schema. Confluent's is a zero byte and a four-byte id; Apicurio
 * 2's has eight bytes of id; Glue's is a 3, a byte for the compression, and a UUID.
 */
public final class WireFormat {
  public static final int HEADER = 5;

  private static final int GLUE_VERSION = 3;
  private static final int GLUE_ZLIB = 5;

  private WireFormat() {}

  /** Returns the id if these bytes could start with any of the prefixes. */
  public static @Nullable SchemaId prefix(byte[] array, int offset, int length) {
    if (length <= HEADER || (array[offset] != 0 && array[offset] != GLUE_VERSION)) {
      return null;
    }
    int id = schemaId(array, offset, length);
    if (id > 0) {
      return SchemaId.of(id);
    }
    if (array[offset] == 0) {
      long globalId = length > 9 ? bigEndian(array, offset + 1) : 0;
      return globalId > 0 && globalId <= Integer.MAX_VALUE
          ? new SchemaId(SchemaId.Kind.APICURIO, 0, globalId)
          : null;
    }
    boolean isGlue =
        length > 18
            && (array[offset + 1] == 0 || array[offset + 1] == GLUE_ZLIB)
            // A random UUID has version 4 and the variant bits 10.
            && (array[offset + 8] & 0xf0) == 0x40
            && (array[offset + 10] & 0xc0) == 0x80;
    return isGlue
        ? new SchemaId(
            SchemaId.Kind.GLUE, bigEndian(array, offset + 2), bigEndian(array, offset + 10))
        : null;
  }

  /** Returns a key that Glue's serializer has compressed as it would be otherwise; else null. */
  public static byte @Nullable [] inflated(byte[] array, int offset, int length) {
    SchemaId id =
        length > 1 && array[offset] == GLUE_VERSION && array[offset + 1] == GLUE_ZLIB
            ? prefix(array, offset, length)
            : null;
    if (id == null) {
      return null;
    }
    try (InflaterInputStream body =
        new InflaterInputStream(
            new ByteArrayInputStream(
                array, offset + id.prefixLength(), length - id.prefixLength()))) {
      byte[] bytes = body.readNBytes(KeySchema.LARGEST);
      return body.read() < 0 ? frame(id, bytes) : null;
    } catch (IOException damaged) {
      return null;
    }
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
    return frame(SchemaId.of(schemaId), body);
  }

  /** The same with any of the prefixes; Glue's says that the body is not compressed. */
  public static byte[] frame(SchemaId id, byte[] body) {
    byte[] framed = new byte[id.prefixLength() + body.length];
    ByteBuffer key = ByteBuffer.wrap(framed);
    ByteBuffer prefixed =
        switch (id.kind()) {
          case CONFLUENT -> key.put((byte) 0).putInt((int) id.low());
          case APICURIO -> key.put((byte) 0).putLong(id.low());
          case GUID -> key.put((byte) 1).putLong(id.high()).putLong(id.low());
          case GLUE ->
              key.put((byte) GLUE_VERSION).put((byte) 0).putLong(id.high()).putLong(id.low());
        };
    prefixed.put(body);
    return framed;
  }

  /** Returns whether the body reads as one Avro number, or starts with Avro or JSON text. */
  public static boolean hasPlainBody(byte[] array, int body, int end) {
    // Avro writes a union's branch first, and Protobuf framing a message index.
    boolean prefixed = array[body] == 0 || array[body] == 2;
    return isValue(array, body, end)
        || (prefixed && body + 1 < end && isValue(array, body + 1, end));
  }

  private static long bigEndian(byte[] array, int offset) {
    return Long.reverseBytes(LittleEndian.getLong(array, offset));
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

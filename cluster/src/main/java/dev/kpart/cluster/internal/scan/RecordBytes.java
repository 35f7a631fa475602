package dev.kpart.cluster.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The exact bytes of a fetched record's parts. */
public final class RecordBytes {
  private static final Field HEADER_NAME = headerNameField();

  private RecordBytes() {}

  /** Returns a copy of a key or value, which stays as it is. */
  public static byte @Nullable [] copy(@Nullable ByteBuffer view) {
    return Utils.toNullableArray(view);
  }

  /**
   * Returns a header's name as it was written. Ask before {@link Header#key}, which replaces what
   * is not UTF-8 and drops the bytes.
   */
  public static byte[] name(Header header) {
    try {
      return HEADER_NAME.get(header) instanceof ByteBuffer written
          ? Utils.toArray(written)
          : header.key().getBytes(UTF_8);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static Field headerNameField() {
    try {
      Field field = RecordHeader.class.getDeclaredField("keyBuffer");
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}

package dev.kpart.internal.keys;

import dev.kpart.internal.Utf8;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be read of an Avro or Protobuf body without its schema. */
public final class SchemalessBody {
  /** Receives one Protobuf field, with its tag. */
  @FunctionalInterface
  interface FieldVisitor {
    void accept(int number, int from, int to);
  }

  private static final int LOWEST_TAG = 8;
  private static final int LONGEST_VARINT = 10;

  private SchemalessBody() {}

  /** Returns where the text starts if the body is one Avro string, nullable or not; else -1. */
  public static int avroText(byte[] array, int start, int end) {
    int text = textAfterLength(array, start, end);
    return text < 0 && start < end && (array[start] == 0 || array[start] == 2)
        ? textAfterLength(array, start + 1, end)
        : text;
  }

  /**
   * Returns where the fields start if the body is Protobuf, with message indexes or not; else -1.
   */
  public static int protobufFields(byte[] array, int start, int end) {
    int fields = afterIndexes(array, start, end);
    if (fields >= 0 && visitFields(array, fields, end, null)) {
      return fields;
    }
    return visitFields(array, start, end, null) ? start : -1;
  }

  /** Protobuf's first string field, with no index before it, is a line feed and reads as text. */
  public static boolean opensStringField(byte[] array, int start, int end) {
    return start < end && array[start] == '\n';
  }

  /** Returns a Protobuf body's field numbers in their written order; none for any other body. */
  public static List<Integer> fieldNumbers(byte[] body) {
    List<Integer> numbers = new ArrayList<>();
    int start = protobufFields(body, 0, body.length);
    if (start >= 0) {
      visitFields(body, start, body.length, (number, from, to) -> numbers.add(number));
    }
    return numbers;
  }

  /** Returns whether the bytes are one or more whole fields. */
  static boolean visitFields(byte[] array, int start, int end, @Nullable FieldVisitor visitor) {
    for (int at = start, next; at < end; at = next) {
      int value = afterVarint(array, at, end);
      long tag = value < 0 ? 0 : varint(array, at);
      if (tag < 8 || tag > Integer.MAX_VALUE) {
        return false;
      }
      next = afterValue((int) tag & 7, array, value, end);
      if (next < 0) {
        return false;
      }
      if (visitor != null) {
        visitor.accept((int) tag >>> 3, at, next);
      }
    }
    return start < end;
  }

  private static int afterValue(int wireType, byte[] array, int at, int end) {
    return switch (wireType) {
      case 0 -> afterVarint(array, at, end);
      case 1 -> end - at >= Long.BYTES ? at + Long.BYTES : -1;
      case 5 -> end - at >= Integer.BYTES ? at + Integer.BYTES : -1;
      case 2 -> {
        int content = afterVarint(array, at, end);
        long size = content < 0 ? -1 : varint(array, at);
        yield size >= 0 && size <= end - content ? content + (int) size : -1;
      }
      default -> -1;
    };
  }

  /** A count and so many indexes, all zigzag varints. No tag is as small as a usual count. */
  private static int afterIndexes(byte[] array, int start, int end) {
    if (start >= end || array[start] < 0 || array[start] % 2 != 0 || array[start] >= LOWEST_TAG) {
      return -1;
    }
    int at = start + 1;
    for (int i = 0; i < array[start] / 2 && at >= 0; i++) {
      at = afterVarint(array, at, end);
    }
    return at;
  }

  private static int textAfterLength(byte[] array, int start, int end) {
    int text = afterVarint(array, start, end);
    return text > 0
            && text < end
            && varint(array, start) == 2L * (end - text)
            && Utf8.isText(array, text, end - text)
        ? text
        : -1;
  }

  private static int afterVarint(byte[] array, int start, int end) {
    for (int at = start; at < end && at < start + LONGEST_VARINT; at++) {
      if (array[at] >= 0) {
        return at + 1;
      }
    }
    return -1;
  }

  private static long varint(byte[] array, int start) {
    long value = 0;
    for (int at = start, shift = 0; ; at++, shift += 7) {
      value |= (long) (array[at] & 0x7f) << shift;
      if (array[at] >= 0) {
        return value;
      }
    }
  }
}

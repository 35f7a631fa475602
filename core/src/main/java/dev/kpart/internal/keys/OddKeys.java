package dev.kpart.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import java.util.Set;

/** Tells the keys that a producer has made by accident. */
public final class OddKeys {
  /** How languages print a value that is missing. */
  private static final Set<String> PLACEHOLDERS =
      Set.of(
          "null",
          "NULL",
          "Null",
          "\"null\"",
          "(null)",
          "<null>",
          "None",
          "undefined",
          "nil",
          "<nil>",
          "NaN",
          "nan",
          "[object Object]",
          "Optional.empty",
          "00000000-0000-0000-0000-000000000000");

  /** The first bytes of those, so that other keys need no look-up. */
  private static final String OPENINGS = "nN\"(<u[O0";

  private static final int LONGEST_PLACEHOLDER = 36;

  private OddKeys() {}

  public static boolean isPlaceholder(byte[] array, int offset, int length) {
    return length > 2
        && (length < 16 || length == LONGEST_PLACEHOLDER)
        && OPENINGS.indexOf(array[offset]) >= 0
        && (array[offset + length - 1] > '9'
            || array[offset + length - 1] < '0'
            || length == LONGEST_PLACEHOLDER)
        && PLACEHOLDERS.contains(new String(array, offset, length, UTF_8));
  }

  public static boolean isPlaceholder(Key key) {
    return isPlaceholder(key.bytes(), 0, key.length());
  }

  /** Returns whether it is UTF-8 with U+FFFD, which a decoder puts for bytes that are not. */
  public static boolean isDamaged(byte[] array, int offset, int length) {
    for (int i = offset; i < offset + length - 2; i++) {
      if (array[i] == (byte) 0xef && array[i + 1] == (byte) 0xbf && array[i + 2] == (byte) 0xbd) {
        return Utf8.isValid(array, offset, length);
      }
    }
    return false;
  }
}

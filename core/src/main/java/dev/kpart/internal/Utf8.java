package dev.kpart.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import java.util.Arrays;

/** Tells text from other bytes. */
public final class Utf8 {
  private Utf8() {}

  /** Returns whether decoding these bytes would lose nothing. */
  public static boolean isValid(byte[] array, int offset, int length) {
    byte[] again = new String(array, offset, length, UTF_8).getBytes(UTF_8);
    return Arrays.equals(again, 0, again.length, array, offset, offset + length);
  }

  public static boolean isText(Key key) {
    return isText(key.bytes(), 0, key.length());
  }

  /** Returns whether the bytes are UTF-8 with no control character but tabs and line ends. */
  public static boolean isText(byte[] array, int offset, int length) {
    boolean ascii = true;
    for (int i = offset; i < offset + length; i++) {
      byte b = array[i];
      if (b < 0) {
        ascii = false;
      } else if (b < ' ' && b != '\t' && b != '\n' && b != '\r') {
        return false;
      }
    }
    return ascii || isValid(array, offset, length);
  }
}

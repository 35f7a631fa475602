package dev.kpart.formats.internal.input.read;

import dev.kpart.internal.Utf8;
import dev.kpart.internal.hash.LittleEndian;
import java.util.Arrays;

/** Searches in slices of a byte array, eight bytes at a time where that pays. */
public final class Bytes {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final int MOST_DIGITS = 18;

  private Bytes() {}

  /** Returns the first position of the byte, or {@code end} if it is not there. */
  public static int find(byte[] bytes, int start, int end, byte wanted) {
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long found = matches(LittleEndian.getLong(bytes, at), wanted);
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < end && bytes[at] != wanted) {
      at++;
    }
    return Math.min(at, end);
  }

  public static int find(byte[] bytes, int start, int end, byte[] wanted) {
    int at = find(bytes, start, end, wanted[0]);
    while (at < end && !startsWith(bytes, at, end, wanted)) {
      at = find(bytes, at + 1, end, wanted[0]);
    }
    return at;
  }

  /** Returns the first position of the byte, a line feed or a carriage return, or {@code end}. */
  public static int findOrLineEnd(byte[] bytes, int start, int end, byte wanted) {
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = LittleEndian.getLong(bytes, at);
      long found = matches(word, wanted) | matches(word, (byte) '\n') | matches(word, (byte) '\r');
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < end && bytes[at] != wanted && bytes[at] != '\n' && bytes[at] != '\r') {
      at++;
    }
    return at;
  }

  public static int lineEnd(byte[] bytes, int start, int end) {
    return find(bytes, start, end, (byte) '\n');
  }

  /** Returns the position after the last line feed before {@code end}, or 0. */
  static int lastLineStart(byte[] bytes, int end) {
    int at = end;
    while (at > 0 && bytes[at - 1] != '\n') {
      at--;
    }
    return at;
  }

  static int countLineEnds(byte[] bytes, int start, int end) {
    int count = 0;
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      count += Long.bitCount(matches(LittleEndian.getLong(bytes, at), (byte) '\n'));
    }
    for (; at < end; at++) {
      count += bytes[at] == '\n' ? 1 : 0;
    }
    return count;
  }

  /** Returns the end of the slice without a last carriage return. */
  public static int beforeReturn(byte[] bytes, int start, int end) {
    return end > start && bytes[end - 1] == '\r' ? end - 1 : end;
  }

  public static boolean startsWith(byte[] bytes, int start, int end, byte[] prefix) {
    return end - start >= prefix.length && equal(bytes, start, start + prefix.length, prefix);
  }

  public static boolean equal(byte[] bytes, int start, int end, byte[] other) {
    return end - start == other.length && Arrays.equals(bytes, start, end, other, 0, other.length);
  }

  /** Returns the end of the digits at {@code start}, taking no more than fit a long. */
  public static int digitsEnd(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && at - start < MOST_DIGITS && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at;
  }

  public static long number(byte[] bytes, int start, int digitsEnd) {
    long value = 0;
    for (int at = start; at < digitsEnd; at++) {
      value = 10 * value + bytes[at] - '0';
    }
    return value;
  }

  /** Returns a slice of nothing but digits as a number, and any other as -1. */
  public static long wholeNumber(byte[] bytes, int start, int end) {
    long value = end > start && end - start <= MOST_DIGITS ? 0 : -1;
    for (int at = start; at < end && value >= 0; at++) {
      int digit = bytes[at] - '0';
      value = digit >= 0 && digit <= 9 ? 10 * value + digit : -1;
    }
    return value;
  }

  static boolean isAscii(byte[] bytes, int start, int end) {
    long all = 0;
    if (end - start >= Long.BYTES) {
      // The last word may overlap the one before it.
      all = LittleEndian.getLong(bytes, end - Long.BYTES);
      for (int at = start; at < end - Long.BYTES; at += Long.BYTES) {
        all |= LittleEndian.getLong(bytes, at);
      }
    } else {
      for (int at = start; at < end; at++) {
        all |= bytes[at];
      }
    }
    return (all & HIGH_BITS) == 0;
  }

  public static boolean isUtf8(byte[] bytes, int start, int end) {
    return isAscii(bytes, start, end) || Utf8.isValid(bytes, start, end - start);
  }

  /** Returns whether the slice has a control byte that text would not, or is not UTF-8. */
  public static boolean isBinary(byte[] bytes, int start, int end) {
    for (int at = start; at < end; at++) {
      byte b = bytes[at];
      if (b >= 0 && b < ' ' && b != '\t' && b != '\n' && b != '\r' && b != '\033') {
        return true;
      }
    }
    return !isUtf8(bytes, start, end);
  }

  /** Sets the high bit of each of the word's bytes that equals the wanted one. */
  private static long matches(long word, byte wanted) {
    long difference = word ^ ((wanted & 0xffL) * ONES);
    return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
  }
}

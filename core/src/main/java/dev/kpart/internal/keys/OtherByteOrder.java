package dev.kpart.internal.keys;

import dev.kpart.Key;
import java.util.List;

/** An int or a long in the other byte order, or a UUID as .NET's Guid.ToByteArray has it. */
public final class OtherByteOrder {
  public static final List<Integer> LENGTHS = List.of(Integer.BYTES, Long.BYTES, 16);

  /** .NET writes the first three fields of a UUID little-endian. */
  private static final int[] GUID = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};

  private OtherByteOrder() {}

  public static Key of(byte[] array, int offset, int length) {
    byte[] other = new byte[length];
    for (int i = 0; i < length; i++) {
      other[i] = array[offset + (length == GUID.length ? GUID[i] : length - 1 - i)];
    }
    return Key.of(other);
  }

  /** A number with a zero at both ends is small in either order, as 256 and 65,536 are. */
  public static boolean isTelling(byte[] array, int offset, int length) {
    return length == GUID.length || array[offset] != 0 || array[offset + length - 1] != 0;
  }

  /** Returns the same bytes for a key in either order. */
  static Key either(Key key) {
    byte[] bytes = key.bytes();
    Key other = of(bytes, 0, bytes.length);
    return isTelling(bytes, 0, bytes.length) && other.compareTo(key) < 0 ? other : key;
  }
}

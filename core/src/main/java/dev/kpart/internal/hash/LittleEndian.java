package dev.kpart.internal.hash;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes words of a byte array, lowest byte first. */
public final class LittleEndian {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private LittleEndian() {}

  public static int getInt(byte[] array, int offset) {
    return (int) INT.get(array, offset);
  }

  public static long getLong(byte[] array, int offset) {
    return (long) LONG.get(array, offset);
  }

  public static void putLong(byte[] array, int offset, long value) {
    LONG.set(array, offset, value);
  }

  /** Reads up to four bytes, none at or past the end, as if zeros followed. */
  static int getPadded(byte[] array, int offset, int end) {
    int word = 0;
    for (int i = Math.min(end, offset + 4) - 1; i >= offset; i--) {
      word = word << 8 | (array[i] & 0xff);
    }
    return word;
  }
}

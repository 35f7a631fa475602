package dev.kpart.internal.table;

import dev.kpart.internal.hash.LittleEndian;
import java.util.Arrays;

/**
 * Writes rows in the compact form that shards are stored and shuffled in. {@link Rows} reads it.
 */
final class RowEncoder {
  private static final int LONGEST_VARINT = 10;

  private byte[] buffer = {};
  private int size;

  /** Appends the row whose {@code width} fields start at {@code at}. */
  void write(long[] fields, int at, int width, byte[] key, int keyOffset) {
    int keyLength = (int) fields[at + Rows.KEY_LENGTH];

    int room = size + width * LONGEST_VARINT + keyLength;
    if (room > buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * Integer.highestOneBit(room));
    }
    LittleEndian.putLong(buffer, size, fields[at + Rows.HASH]);
    size += Long.BYTES;
    varint(keyLength + 1);
    varint(fields[at + Rows.PARTITION]);
    varint(fields[at + Rows.RECORDS]);
    varint(fields[at + Rows.BYTES]);
    varint(fields[at + Rows.FIRST_OFFSET]);
    varint(fields[at + Rows.LAST_OFFSET] - 2 * fields[at + Rows.FIRST_OFFSET]);
    varint(fields[at + Rows.FIRST_TIME] + 1);
    varint(fields[at + Rows.LAST_TIME] - fields[at + Rows.FIRST_TIME]);
    varint(fields[at + Rows.LATE]);
    for (int field = Rows.GROUPS; field < width; field += 2) {
      varint(fields[at + field] + 1);
      // Stored so that "nothing unread", the usual case, takes one byte.
      varint(fields[at + field + 1] == Long.MAX_VALUE ? 0 : fields[at + field + 1] + 2);
    }
    if (keyLength > 0) {
      System.arraycopy(key, keyOffset, buffer, size, keyLength);
      size += keyLength;
    }
  }

  int size() {
    return size;
  }

  /** Returns the rows so far, and starts again. */
  byte[] take() {
    byte[] rows = Arrays.copyOf(buffer, size);
    size = 0;
    return rows;
  }

  private void varint(long value) {
    byte[] out = buffer;
    int at = size;
    long rest = value;
    while ((rest & ~0x7fL) != 0) {
      out[at++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    out[at] = (byte) rest;
    size = at + 1;
  }
}

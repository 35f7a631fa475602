package dev.kpart.internal.table;

import dev.kpart.internal.hash.LittleEndian;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * One shard's rows, decoded into a flat array that is reused from shard to shard. It merges the
 * segments that writers produced into one sorted shard, and walks a sorted shard key by key.
 */
public final class Rows {
  static final int HASH = 0;
  static final int KEY_OFFSET = 1;
  static final int KEY_LENGTH = 2;
  static final int PARTITION = 3;
  static final int RECORDS = 4;
  static final int BYTES = 5;
  static final int FIRST_OFFSET = 6;

  /** Twice the offset, plus one if that record is a tombstone. */
  static final int LAST_OFFSET = 7;

  static final int FIRST_TIME = 8;
  static final int LAST_TIME = 9;

  /** See {@link LateTimes}. */
  static final int LATE = 10;

  /** Two fields for each group: its last-read and its first-unread time. */
  static final int GROUPS = 11;

  private static final int MERGE_STEP_BYTES = 4 << 20;

  private final int width;
  private final KeyRows cursor = new KeyRows(this);
  private final RowOrder order = new RowOrder(this);
  private final RowEncoder encoder = new RowEncoder();
  private byte[] pending = new byte[0];
  private int pendingBytes;
  private int mergedBytes;
  private long[] fields = new long[0];
  private long[] spare = new long[0];
  private byte[] data = new byte[0];
  private int position;
  private int count;

  public Rows(int groups) {
    width = GROUPS + 2 * groups;
  }

  /**
   * Combines one shard's segments, in any order, into the sorted form that {@link #visit} reads.
   */
  public byte[] merge(Iterator<byte[]> segments) {
    segments.forEachRemaining(this::add);
    return merged();
  }

  /** Adds a segment to those that are {@link #merged} next. */
  void add(byte[] segment) {
    // Merging as it goes keeps memory to the distinct rows, however often they were spilled.
    if (pendingBytes > 2L * mergedBytes + MERGE_STEP_BYTES) {
      append(merged());
      mergedBytes = pendingBytes;
    }
    append(segment);
  }

  /** Hands a sorted shard's keys to the visitor. */
  public void visit(byte[] shard, KeyVisitor visitor) {
    decode(shard, shard.length);
    walk(visitor);
  }

  /** The same for the segments added, with no need to encode them again. */
  void visitAdded(KeyVisitor visitor) {
    combineAdded();
    walk(visitor);
  }

  private void walk(KeyVisitor visitor) {
    for (int start = 0, end; start < count; start = end) {
      int keys = 0;
      for (end = start;
          end < count && get(end, HASH) == get(start, HASH);
          end += cursor.sizeWithRepairs()) {
        if (point(cursor, end).length() < 0) {
          visitor.addUnkeyed(cursor);
        } else if (cursor.size() > 0) {
          visitor.add(cursor);
          keys++;
        }
        if (cursor.sizeWithRepairs() > cursor.size()) {
          visitor.addRepairs(cursor);
        }
      }
      if (keys > 1) {
        visitor.addSpellings(keysBetween(start, end));
      }
    }
  }

  /** Returns the shard with every partition number raised, to set two topics side by side. */
  byte[] shifted(byte[] shard, int partitions) {
    decode(shard, shard.length);
    for (int row = 0; row < count; row++) {
      fields[row * width + PARTITION] += partitions;
      write(row);
    }
    return encoder.take();
  }

  void copy(byte[] shard, ShardWriter to) {
    decode(shard, shard.length);
    for (int row = 0; row < count; row++) {
      to.write(fields, row * width, width, data, (int) get(row, KEY_OFFSET));
    }
  }

  long get(int row, int field) {
    return fields[row * width + field];
  }

  byte[] data() {
    return data;
  }

  private KeyRows point(KeyRows key, int firstRow) {
    int end = firstRow + 1;
    while (end < count && order.compareKeys(firstRow, end) == 0) {
      end++;
    }
    return key.at(firstRow, end - firstRow);
  }

  private List<KeyRows> keysBetween(int start, int end) {
    List<KeyRows> keys = new ArrayList<>();
    for (int row = start; row < end; ) {
      KeyRows key = point(new KeyRows(this), row);
      row += key.sizeWithRepairs();
      if (key.length() >= 0 && key.size() > 0) {
        keys.add(key);
      }
    }
    return keys;
  }

  private void append(byte[] segment) {
    if (pendingBytes + segment.length > pending.length) {
      pending = Arrays.copyOf(pending, pendingBytes + pendingBytes / 2 + segment.length);
    }
    System.arraycopy(segment, 0, pending, pendingBytes, segment.length);
    pendingBytes += segment.length;
  }

  byte[] merged() {
    combineAdded();
    for (int row = 0; row < count; row++) {
      write(row);
    }
    return encoder.take();
  }

  /** Leaves the added rows decoded and sorted, with one for each key and partition. */
  private void combineAdded() {
    decode(pending, pendingBytes);
    pendingBytes = 0;
    mergedBytes = 0;
    int[] sorted = order.ofFirst(count);
    long[] combined = spare.length < fields.length ? new long[fields.length] : spare;
    int rows = 0;
    for (int i = 0; i < count; rows++) {
      int row = sorted[i++];
      while (i < count && order.isSameRow(row, sorted[i])) {
        combine(row * width, sorted[i++] * width);
      }
      System.arraycopy(fields, row * width, combined, rows * width, width);
    }
    spare = fields;
    fields = combined;
    count = rows;
  }

  private void combine(int into, int from) {
    long[] f = fields;
    f[into + RECORDS] += f[from + RECORDS];
    f[into + BYTES] += f[from + BYTES];
    f[into + LATE] =
        LateTimes.join(
            f[into + LATE],
            f[into + LAST_TIME],
            f[from + LATE],
            f[from + FIRST_TIME],
            f[from + FIRST_OFFSET] <= f[into + LAST_OFFSET] >> 1);

    if (f[from + LAST_OFFSET] > f[into + LAST_OFFSET]) {
      f[into + LAST_OFFSET] = f[from + LAST_OFFSET];
      f[into + LAST_TIME] = f[from + LAST_TIME];
    }
    for (int g = GROUPS; g < width; g += 2) {
      f[into + g] = Math.max(f[into + g], f[from + g]);
      f[into + g + 1] = Math.min(f[into + g + 1], f[from + g + 1]);
    }
  }

  private void write(int row) {
    encoder.write(fields, row * width, width, data, (int) get(row, KEY_OFFSET));
  }

  private void decode(byte[] encoded, int length) {
    data = encoded;
    position = 0;
    for (count = 0; position < length; count++) {
      int at = count * width;
      if (at + width > fields.length) {
        fields = Arrays.copyOf(fields, at + at / 2 + 16 * width);
      }
      decodeRow(fields, at);
    }
  }

  private void decodeRow(long[] f, int at) {
    f[at + HASH] = LittleEndian.getLong(data, position);
    position += Long.BYTES;
    f[at + KEY_LENGTH] = varint() - 1;
    f[at + PARTITION] = varint();
    f[at + RECORDS] = varint();
    f[at + BYTES] = varint();
    f[at + FIRST_OFFSET] = varint();
    f[at + LAST_OFFSET] = varint() + 2 * f[at + FIRST_OFFSET];
    f[at + FIRST_TIME] = varint() - 1;
    f[at + LAST_TIME] = varint() + f[at + FIRST_TIME];
    f[at + LATE] = varint();
    for (int g = GROUPS; g < width; g += 2) {
      f[at + g] = varint() - 1;
      long firstUnread = varint();
      f[at + g + 1] = firstUnread == 0 ? Long.MAX_VALUE : firstUnread - 2;
    }
    f[at + KEY_OFFSET] = position;
    position += Math.max(0, (int) f[at + KEY_LENGTH]);
  }

  private long varint() {
    byte[] in = data;
    int at = position;
    byte b = in[at++];
    long value = b & 0x7f;
    for (int shift = 7; b < 0; shift += 7) {
      b = in[at++];
      value |= (long) (b & 0x7f) << shift;
    }
    position = at;
    return value;
  }
}

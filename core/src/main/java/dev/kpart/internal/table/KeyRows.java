package dev.kpart.internal.table;

import dev.kpart.Key;
import java.util.List;
import java.util.stream.IntStream;

/** One key and its rows: one row for each partition that holds it, in partition order. */
public final class KeyRows {
  /** Stands for a time that is not known, or a record that does not exist. */
  public static final long NO_TIME = -1;

  /**
   * Marks a tombstone of kpart repair. Its time says nothing of who writes, so it counts as {@link
   * #NO_TIME}.
   */
  public static final String REPAIR_HEADER = "kpart-repair";

  private final Rows rows;
  private int first;
  private int size;

  KeyRows(Rows rows) {
    this.rows = rows;
  }

  KeyRows at(int firstRow, int rowCount) {
    first = firstRow;
    size = rowCount;
    return this;
  }

  /** Returns the array that holds the key, at {@link #offset} for {@link #length} bytes. */
  public byte[] array() {
    return rows.data();
  }

  public int offset() {
    return (int) rows.get(first, Rows.KEY_OFFSET);
  }

  /** Returns the key's length, or -1 for the rows of unkeyed records. */
  public int length() {
    return (int) rows.get(first, Rows.KEY_LENGTH);
  }

  /** Returns a copy of the key that may be kept. */
  public Key key() {
    return Key.of(array(), offset(), length());
  }

  /** Returns a well-mixed hash, unrelated to any scheme, that the key's spellings share. */
  public long canonicalHash() {
    return rows.get(first, Rows.HASH);
  }

  /** Returns the number of rows. */
  public int size() {
    return size;
  }

  public int partition(int row) {
    return (int) rows.get(first + row, Rows.PARTITION);
  }

  public long records(int row) {
    return rows.get(first + row, Rows.RECORDS);
  }

  /** Returns the size of the row's keys and values together. */
  public long bytes(int row) {
    return rows.get(first + row, Rows.BYTES);
  }

  public long totalRecords() {
    long total = 0;
    for (int row = 0; row < size; row++) {
      total += records(row);
    }
    return total;
  }

  public long totalBytes() {
    long total = 0;
    for (int row = 0; row < size; row++) {
      total += bytes(row);
    }
    return total;
  }

  public List<Integer> partitions() {
    return IntStream.range(0, size).mapToObj(this::partition).toList();
  }

  public long firstOffset(int row) {
    return rows.get(first + row, Rows.FIRST_OFFSET);
  }

  public long lastOffset(int row) {
    return rows.get(first + row, Rows.LAST_OFFSET) >> 1;
  }

  public boolean endsInTombstone(int row) {
    return (rows.get(first + row, Rows.LAST_OFFSET) & 1) != 0;
  }

  /** Returns the timestamp of the record at {@link #firstOffset}. */
  public long firstTime(int row) {
    return rows.get(first + row, Rows.FIRST_TIME);
  }

  /** Returns the timestamp of the record at {@link #lastOffset}. */
  public long lastTime(int row) {
    return rows.get(first + row, Rows.LAST_TIME);
  }

  /** Returns the latest time among the row's records that the group has read. */
  public long lastReadTime(int row, int group) {
    return rows.get(first + row, Rows.GROUPS + 2 * group);
  }

  /** Returns the earliest known time among the row's records that the group has not read. */
  public long firstUnreadTime(int row, int group) {
    long time = rows.get(first + row, Rows.GROUPS + 2 * group + 1);
    return time == Long.MAX_VALUE ? NO_TIME : time;
  }
}

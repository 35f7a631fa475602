package dev.kpart.internal.table;

import dev.kpart.Key;
import java.util.List;
import java.util.stream.IntStream;

/** One key and its rows: one row for each partition that holds it, in partition order. */
public final class KeyRows {
  /** Stands for a time that is not known, or a record that does not exist. */
  public static final long NO_TIME = -1;

  /** The header that marks a tombstone of kpart repair. */
  public static final String REPAIR_HEADER = "kpart-repair";

  /**
   * Added to the partition of such a tombstone. It says nothing of who writes, so it gets a row of
   * its own, which comes after the key's others and is not counted in {@link #size}.
   */
  public static final int REPAIR = 1 << 30;

  private final Rows rows;
  private int first;
  private int size;
  private int sizeWithRepairs;

  KeyRows(Rows rows) {
    this.rows = rows;
  }

  KeyRows at(int firstRow, int rowCount) {
    first = firstRow;
    size = rowCount;
    sizeWithRepairs = rowCount;
    while (size > 0 && rows.get(first + size - 1, Rows.PARTITION) >= REPAIR) {
      size--;
    }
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

  public int sizeWithRepairs() {
    return sizeWithRepairs;
  }

  public int partition(int row) {
    return (int) rows.get(first + row, Rows.PARTITION) & ~REPAIR;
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

  /**
   * Returns whether the key's last record in the row's partition, a repair's too, is a tombstone.
   */
  public boolean endsInTombstone(int row) {
    for (int repair = size; repair < sizeWithRepairs; repair++) {
      if (partition(repair) == partition(row) && lastOffset(repair) > lastOffset(row)) {
        return true;
      }
    }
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

  /** Returns how many of the row's records have a timestamp below one before them, at least. */
  public long lateRecords(int row) {
    return LateTimes.count(rows.get(first + row, Rows.LATE));
  }

  /** Returns whether there may be more, since the records did not come in their order. */
  public boolean mayHaveMoreLateRecords(int row) {
    return LateTimes.isUnsure(rows.get(first + row, Rows.LATE));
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

package dev.kpart.internal.table;

import java.util.Arrays;

/** Sorts a shard's decoded rows by canonical hash, then key, then partition, then first offset. */
record RowOrder(Rows rows) {
  private static final int LONGEST_INSERTION_SORT = 16;

  /** Deals the rows into buckets by their hash's top bits, which leaves few to sort in each. */
  int[] ofFirst(int count) {
    int shift = Long.numberOfLeadingZeros(count | 1);
    int[] ends = new int[(1 << (Long.SIZE - shift)) + 1];
    for (int row = 0; row < count; row++) {
      ends[(int) (rows.get(row, Rows.HASH) >>> shift) + 1]++;
    }
    for (int bucket = 1; bucket < ends.length; bucket++) {
      ends[bucket] += ends[bucket - 1];
    }
    int[] order = new int[count];
    for (int row = 0; row < count; row++) {
      order[ends[(int) (rows.get(row, Rows.HASH) >>> shift)]++] = row;
    }
    for (int bucket = 0, start = 0; start < count; start = ends[bucket++]) {
      if (ends[bucket] - start > 1) {
        sort(order, start, ends[bucket]);
      }
    }
    return order;
  }

  boolean isSameRow(int a, int b) {
    return compareKeys(a, b) == 0 && rows.get(a, Rows.PARTITION) == rows.get(b, Rows.PARTITION);
  }

  private int compare(int a, int b) {
    int byKey = compareKeys(a, b);
    int field =
        rows.get(a, Rows.PARTITION) == rows.get(b, Rows.PARTITION)
            ? Rows.FIRST_OFFSET
            : Rows.PARTITION;
    return byKey != 0 ? byKey : Long.compare(rows.get(a, field), rows.get(b, field));
  }

  int compareKeys(int a, int b) {
    if (rows.get(a, Rows.HASH) != rows.get(b, Rows.HASH)) {
      return Long.compareUnsigned(rows.get(a, Rows.HASH), rows.get(b, Rows.HASH));
    }
    int lengthA = (int) rows.get(a, Rows.KEY_LENGTH);
    int lengthB = (int) rows.get(b, Rows.KEY_LENGTH);
    if (lengthA < 0 || lengthB < 0) {
      return Integer.compare(lengthA, lengthB);
    }
    int atA = (int) rows.get(a, Rows.KEY_OFFSET);
    int atB = (int) rows.get(b, Rows.KEY_OFFSET);
    return Arrays.compareUnsigned(rows.data(), atA, atA + lengthA, rows.data(), atB, atB + lengthB);
  }

  private void sort(int[] order, int start, int end) {
    if (end - start > LONGEST_INSERTION_SORT) {
      Integer[] boxed = Arrays.stream(order, start, end).boxed().toArray(Integer[]::new);
      Arrays.sort(boxed, this::compare);
      for (int i = start; i < end; i++) {
        order[i] = boxed[i - start];
      }
      return;
    }
    for (int i = start + 1; i < end; i++) {
      int row = order[i];
      int at = i;
      for (; at > start && compare(order[at - 1], row) > 0; at--) {
        order[at] = order[at - 1];
      }
      order[at] = row;
    }
  }
}

package dev.kpart.internal.table;

import java.io.Serializable;
import java.util.stream.IntStream;

/** The lowest and the highest offset of some rows, on each partition. */
public final class OffsetSpans implements Serializable {
  private final Tally ends = new Tally();

  /** Counted down from the highest long, so that raising it keeps the lowest offset. */
  private final Tally starts = new Tally();

  public void add(KeyRows key, int row) {
    ends.raise(key.partition(row), key.lastOffset(row) + 1);
    starts.raise(key.partition(row), Long.MAX_VALUE - key.firstOffset(row));
  }

  public void merge(OffsetSpans other) {
    ends.raiseAll(other.ends);
    starts.raiseAll(other.starts);
  }

  /** Returns the partitions that have a row. */
  public IntStream partitions() {
    return IntStream.range(0, ends.size()).filter(p -> end(p) > 0);
  }

  public long start(int partition) {
    return Long.MAX_VALUE - starts.get(partition);
  }

  /** Returns the offset after the last record; 0 if there is none. */
  public long end(int partition) {
    return ends.get(partition);
  }
}

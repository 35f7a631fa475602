package dev.kpart.internal.table;

import java.io.Serializable;
import java.util.Arrays;

/** Counters by partition, for tables whose partition count may not be known. */
public final class Tally implements Serializable {
  private long[] counts = new long[0];

  public void add(int partition, long amount) {
    reach(partition);
    counts[partition] += amount;
  }

  /** Raises the counter to the value, if it is lower. */
  public void raise(int partition, long value) {
    reach(partition);
    counts[partition] = Math.max(counts[partition], value);
  }

  public long get(int partition) {
    return partition < counts.length ? counts[partition] : 0;
  }

  /** Returns one more than the highest partition whose counter is not zero. */
  public int size() {
    int size = counts.length;
    while (size > 0 && counts[size - 1] == 0) {
      size--;
    }
    return size;
  }

  public long total() {
    return Arrays.stream(counts).sum();
  }

  public void addAll(Tally other) {
    for (int partition = 0; partition < other.counts.length; partition++) {
      add(partition, other.counts[partition]);
    }
  }

  public void raiseAll(Tally other) {
    for (int partition = 0; partition < other.counts.length; partition++) {
      raise(partition, other.counts[partition]);
    }
  }

  private void reach(int partition) {
    if (partition >= counts.length) {
      counts = Arrays.copyOf(counts, Integer.highestOneBit(partition + 1) * 2);
    }
  }
}

package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import java.io.Serializable;

/** A key seen on a partition: the unit of evidence, so that a hot key counts once. */
record Pair(Key key, int partition) implements Comparable<Pair>, Serializable {
  private static final int SAMPLE_SIZE = 2_000;
  private static final int SAMPLE_BYTES = 8 << 20;

  static Smallest<Pair> newSample() {
    return new Smallest<>(SAMPLE_SIZE, SAMPLE_BYTES);
  }

  /** Offers a row to a sample that is the same for any number of threads. */
  static void offer(Smallest<Pair> sample, KeyRows key, int row) {
    long rank = TableHash.with(key.canonicalHash(), key.partition(row));
    // Some clients scatter the empty key, so it is evidence of nothing.
    if (key.length() > 0 && sample.wants(rank)) {
      sample.add(rank, new Pair(key.key(), key.partition(row)), key.length());
    }
  }

  @Override
  public int compareTo(Pair other) {
    int byKey = key.compareTo(other.key);
    return byKey != 0 ? byKey : Integer.compare(partition, other.partition);
  }
}

package dev.kpart.internal.writers;

import dev.kpart.Key;
import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import java.io.Serializable;

/** A key seen on a partition: the unit of evidence, so that a hot key counts once. */
public record KeyOnPartition(Key key, int partition)
    implements Comparable<KeyOnPartition>, Serializable {
  private static final int SAMPLE_SIZE = 2_000;
  private static final int SAMPLE_BYTES = 8 << 20;

  public static Smallest<KeyOnPartition> newSample() {
    return new Smallest<>(SAMPLE_SIZE, SAMPLE_BYTES);
  }

  /** Offers a row to a sample that is the same for any number of threads. */
  public static void offer(Smallest<KeyOnPartition> sample, KeyRows key, int row) {
    long rank = TableHash.with(key.canonicalHash(), key.partition(row));
    // Some clients scatter the empty key, so it is evidence of nothing.
    if (key.length() > 0 && sample.wants(rank)) {
      sample.add(rank, new KeyOnPartition(key.key(), key.partition(row)), key.length());
    }
  }

  @Override
  public int compareTo(KeyOnPartition other) {
    int byKey = key.compareTo(other.key);
    return byKey != 0 ? byKey : Integer.compare(partition, other.partition);
  }
}

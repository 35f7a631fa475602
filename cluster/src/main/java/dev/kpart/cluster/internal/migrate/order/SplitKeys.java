package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.Scheme;
import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyVisitor;
import java.util.BitSet;

/** Which keys lie in two or more partitions, and between which offsets. Of fixed size. */
public final class SplitKeys implements KeyVisitor {
  private static final int FILTER_BITS = 1 << 27;

  private final Placer target;
  private final BitSet filter = new BitSet();
  private final long[] from;
  private final long[] to;
  private long count;

  public SplitKeys(State state) {
    target = state.targetPlacer();
    from = new long[state.source.size()];
    to = new long[from.length];
  }

  @Override
  public void add(KeyRows key) {
    // A key that the target's producers scatter has no order to keep.
    if (key.sizeWithRepairs() < 2
        || target.partition(key.array(), key.offset(), key.length()) == Scheme.RANDOM) {
      return;
    }
    count++;
    filter.set(bit(key.array(), key.offset(), key.length()));
    for (int row = 0; row < key.sizeWithRepairs(); row++) {
      int p = key.partition(row);
      from[p] = to[p] == 0 ? key.firstOffset(row) : Math.min(from[p], key.firstOffset(row));
      to[p] = Math.max(to[p], key.lastOffset(row) + 1);
    }
  }

  public long count() {
    return count;
  }

  /** Is true of every split key, and of a few others. */
  public boolean mayContain(byte[] key) {
    return filter.get(bit(key, 0, key.length));
  }

  public long[] from() {
    return from;
  }

  public long[] to() {
    return to;
  }

  private static int bit(byte[] array, int offset, int length) {
    return (int) TableHash.of(array, offset, length) & (FILTER_BITS - 1);
  }
}

package dev.kpart.internal.order;

import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.keys.OddKeys;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import java.io.Serializable;
import java.util.BitSet;
import java.util.function.Predicate;

/** A pass over the key table that counts the timestamps which go back within a key. */
public final class LateKeys implements Summary<LateKeys> {
  /** Enough keys to tell the cause by. */
  private static final int SAMPLED = 2_000;

  private static final int FILTER_BITS = 1 << 24;

  long records;
  long keys;
  long unsureKeys;
  private final Smallest<Integer> sample = new Smallest<>(SAMPLED);
  private final BitSet suspects = new BitSet();

  @Override
  public void add(KeyRows key) {
    long late = 0;
    boolean unsure = false;
    for (int row = 0; row < key.size() && key.length() > 0; row++) {
      late += key.lateRecords(row);
      unsure |= key.mayHaveMoreLateRecords(row);
    }
    if ((late > 0 || unsure) && !OddKeys.isPlaceholder(key.array(), key.offset(), key.length())) {
      records += late;
      keys += late > 0 ? 1 : 0;
      unsureKeys += unsure ? 1 : 0;
      int bit = bit(key.array(), key.offset(), key.length());
      suspects.set(bit);
      sample.add(bit, bit);
    }
  }

  @Override
  public void merge(LateKeys other) {
    records += other.records;
    keys += other.keys;
    unsureKeys += other.unsureKeys;
    sample.merge(other.sample);
    suspects.or(other.suspects);
  }

  /** Tells which records to read again. */
  public record Filter(BitSet bits) implements Predicate<RecordView>, Serializable {
    @Override
    public boolean test(RecordView record) {
      return record.keyLength > 0
          && bits.get(bit(record.keyArray, record.keyOffset, record.keyLength));
    }
  }

  /** Returns the keys that a second read must look at to count exactly, or else a sample. */
  Filter filter() {
    if (unsureKeys > 0) {
      return new Filter(suspects);
    }
    BitSet some = new BitSet();
    sample.items().forEach(some::set);
    return new Filter(some);
  }

  private static int bit(byte[] array, int offset, int length) {
    return (int) (TableHash.of(array, offset, length) >>> 32) & (FILTER_BITS - 1);
  }
}

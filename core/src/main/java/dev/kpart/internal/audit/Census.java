package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.table.Tally;
import java.io.Serializable;
import java.util.List;

/** The first pass: totals that need no theory about the writers, and a sample to form one from. */
final class Census implements Summary<Census> {
  record HotKey(Key key, long records, int partitions) implements Comparable<HotKey>, Serializable {
    @Override
    public int compareTo(HotKey other) {
      return key.compareTo(other.key);
    }
  }

  final Tally records = new Tally();
  final Tally keysByPartition = new Tally();
  final Tally bytes = new Tally();
  final TimeSpan span = new TimeSpan();
  final Smallest<Pair> sample = Pair.newSample();
  final Smallest<HotKey> busiest = new Smallest<>(3);
  long keys;
  long nullKeys;
  long tombstones;

  /** Leaves out the empty key, which is split only if its writer hashes it. */
  long splitKeys;

  int emptyKeyPartitions;
  boolean hasSpellings;

  @Override
  public void add(KeyRows key) {
    keys++;
    for (int row = 0; row < key.size(); row++) {
      count(key, row);
      keysByPartition.add(key.partition(row), 1);
      span.add(key, row);
      tombstones += key.endsInTombstone(row) ? 1 : 0;
      Pair.offer(sample, key, row);
    }
    if (key.length() == 0) {
      emptyKeyPartitions = key.size();
    } else if (key.size() > 1) {
      splitKeys++;
    }
    long total = key.totalRecords();
    // Keys with few records are never hot, and skipping them spares a tie for every key.
    if (total >= LoadFindings.FEWEST_HOT_RECORDS && busiest.wants(-total)) {
      busiest.add(-total, new HotKey(key.key(), total, key.size()));
    }
  }

  @Override
  public void addUnkeyed(KeyRows rows) {
    nullKeys += rows.totalRecords();
    for (int row = 0; row < rows.size(); row++) {
      count(rows, row);
    }
  }

  @Override
  public void addSpellings(List<KeyRows> spellings) {
    hasSpellings = true;
  }

  @Override
  public void merge(Census other) {
    records.addAll(other.records);
    keysByPartition.addAll(other.keysByPartition);
    bytes.addAll(other.bytes);
    span.merge(other.span);
    sample.merge(other.sample);
    busiest.merge(other.busiest);
    keys += other.keys;
    nullKeys += other.nullKeys;
    tombstones += other.tombstones;
    splitKeys += other.splitKeys;
    emptyKeyPartitions += other.emptyKeyPartitions;
    hasSpellings |= other.hasSpellings;
  }

  long pairs() {
    return keysByPartition.total();
  }

  private void count(KeyRows key, int row) {
    records.add(key.partition(row), key.records(row));
    bytes.add(key.partition(row), key.bytes(row));
  }
}

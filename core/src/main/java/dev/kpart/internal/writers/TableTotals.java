package dev.kpart.internal.writers;

import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.OffsetSpans;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.table.Tally;
import dev.kpart.internal.table.TopKeys;
import java.util.List;

/** The first pass: totals that need no theory about the writers, and a sample to form one from. */
public final class TableTotals implements Summary<TableTotals> {
  public final Tally records = new Tally();
  public final Tally keysByPartition = new Tally();
  public final Tally bytes = new Tally();
  public final OffsetSpans offsets = new OffsetSpans();
  public final TimeSpan span = new TimeSpan();
  public final Smallest<KeyOnPartition> sample = KeyOnPartition.newSample();
  public final TopKeys busiest = new TopKeys(3);
  public long keys;
  public long repeatedKeys;
  public long nullKeys;
  public long tombstones;
  public boolean hasSpellings;
  public boolean hasRepairs;

  /** Leaves out the empty key, which is split only if its writer hashes it. */
  long splitKeys;

  int emptyKeyPartitions;

  @Override
  public void add(KeyRows key) {
    keys++;
    count(key, 0, key.size());
    for (int row = 0; row < key.size(); row++) {
      keysByPartition.add(key.partition(row), 1);
      span.add(key, row);
      tombstones += key.endsInTombstone(row) ? 1 : 0;
      KeyOnPartition.offer(sample, key, row);
    }
    if (key.length() == 0) {
      emptyKeyPartitions = key.size();
    } else if (key.size() > 1) {
      splitKeys++;
    }
    if (key.totalRecords() > 1) {
      repeatedKeys++;
      busiest.offerWhereBusiest(key);
    }
  }

  @Override
  public void addUnkeyed(KeyRows rows) {
    nullKeys += rows.totalRecords();
    count(rows, 0, rows.size());
  }

  @Override
  public void addRepairs(KeyRows key) {
    hasRepairs = true;
    count(key, key.size(), key.sizeWithRepairs());
  }

  @Override
  public void addSpellings(List<KeyRows> spellings) {
    hasSpellings = true;
  }

  @Override
  public void merge(TableTotals other) {
    records.addAll(other.records);
    keysByPartition.addAll(other.keysByPartition);
    bytes.addAll(other.bytes);
    offsets.merge(other.offsets);
    span.merge(other.span);
    sample.merge(other.sample);
    busiest.merge(other.busiest);
    keys += other.keys;
    repeatedKeys += other.repeatedKeys;
    nullKeys += other.nullKeys;
    tombstones += other.tombstones;
    splitKeys += other.splitKeys;
    emptyKeyPartitions += other.emptyKeyPartitions;
    hasSpellings |= other.hasSpellings;
    hasRepairs |= other.hasRepairs;
  }

  long pairs() {
    return keysByPartition.total();
  }

  private void count(KeyRows key, int fromRow, int toRow) {
    for (int row = fromRow; row < toRow; row++) {
      records.add(key.partition(row), key.records(row));
      bytes.add(key.partition(row), key.bytes(row));
      offsets.add(key, row);
    }
  }
}

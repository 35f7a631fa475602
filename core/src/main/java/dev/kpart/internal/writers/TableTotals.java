package dev.kpart.internal.writers;

import dev.kpart.internal.keys.OddKeys;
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

  /** By partition, the latest timestamp that is known. */
  public final Tally latestTimes = new Tally();

  public final TopKeys placeholders = new TopKeys(3);
  public final Smallest<KeyOnPartition> damagedSample = KeyOnPartition.newSample();
  public long damagedKeys;
  public long keys;
  public long repeatedKeys;
  public long nullKeys;
  public long tombstones;
  public boolean hasSpellings;
  public boolean hasRepairs;
  public boolean mayHaveLateRecords;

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
      mayHaveLateRecords |= key.lateRecords(row) > 0 || key.mayHaveMoreLateRecords(row);
      KeyOnPartition.offer(sample, key, row);
    }
    if (OddKeys.isDamaged(key.array(), key.offset(), key.length())) {
      damagedKeys++;
      KeyOnPartition.offer(damagedSample, key, 0);
    }
    if (key.length() == 0) {
      emptyKeyPartitions = key.size();
    } else if (key.size() > 1) {
      splitKeys++;
    }
    if (key.totalRecords() > 1) {
      repeatedKeys++;
      (OddKeys.isPlaceholder(key.array(), key.offset(), key.length()) ? placeholders : busiest)
          .offerWhereBusiest(key);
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
    latestTimes.raiseAll(other.latestTimes);
    placeholders.merge(other.placeholders);
    damagedSample.merge(other.damagedSample);
    damagedKeys += other.damagedKeys;
    keys += other.keys;
    repeatedKeys += other.repeatedKeys;
    nullKeys += other.nullKeys;
    tombstones += other.tombstones;
    splitKeys += other.splitKeys;
    emptyKeyPartitions += other.emptyKeyPartitions;
    hasSpellings |= other.hasSpellings;
    hasRepairs |= other.hasRepairs;
    mayHaveLateRecords |= other.mayHaveLateRecords;
  }

  long pairs() {
    return keysByPartition.total();
  }

  private void count(KeyRows key, int fromRow, int toRow) {
    for (int row = fromRow; row < toRow; row++) {
      records.add(key.partition(row), key.records(row));
      bytes.add(key.partition(row), key.bytes(row));
      offsets.add(key, row);
      latestTimes.raise(key.partition(row), key.lastTime(row));
    }
  }
}

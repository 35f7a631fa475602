package dev.kpart.internal.skew;

import dev.kpart.Scheme;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.Loads;
import dev.kpart.internal.forecast.Rivals;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.table.Tally;
import dev.kpart.internal.table.TopKeys;
import java.util.ArrayList;
import java.util.List;

/** Everything that the skew analysis needs from a key table, in one pass. */
public final class SkewPass implements Summary<SkewPass> {
  private static final int TOP_KEYS = 10;

  public final Loads load;
  final List<Loads> tried;
  public final Rivals rivals;
  public final TopKeys top = new TopKeys(TOP_KEYS);
  public final Tally nullRecords = new Tally();
  public final Tally emptyRecords = new Tally();

  /** Records that the scheme put where they are at an earlier count, and would not now. */
  public final Tally olderRecords = new Tally();

  /** The same records, by the partition that their keys have now. */
  final Tally olderRecordsOwed = new Tally();

  /** Records and keys that the scheme does not explain; all of them if it is not known. */
  final Tally strayRecords = new Tally();

  public final Tally strayKeys = new Tally();
  final List<UnkeyedSpread.Run> unkeyed = new ArrayList<>();
  public long keys;
  public long nullKeys;
  public long emptyKeys;

  private final ForecastAssumptions assumptions;
  private final int[] placed;

  SkewPass(ForecastAssumptions assumptions, List<Integer> counts) {
    this.assumptions = assumptions;
    load = new Loads(assumptions.partitions());
    tried = counts.stream().map(Loads::new).toList();
    rivals = new Rivals(assumptions, counts.stream().mapToInt(count -> count).toArray());
    placed = new int[counts.size()];
  }

  @Override
  public void add(KeyRows key) {
    keys++;
    long records = key.totalRecords();
    if (key.length() == 0) {
      emptyKeys += records;
    }
    if (assumptions.scatters(key)) {
      addScattered(key, emptyRecords);
      return;
    }
    Scheme scheme = assumptions.scheme();
    int hash = assumptions.hash(scheme, key);

    for (int i = 0; i < placed.length; i++) {
      Loads other = tried.get(i);
      placed[i] = scheme.reduce(hash, other.partitions());
      other.addRecords(placed[i], records);
    }
    int hashedTo = scheme.reduce(hash, assumptions.partitions());
    if (assumptions.observed()) {
      addRows(key, hash, hashedTo);
    } else {
      load.add(hashedTo, records, 1, key.totalBytes());
      if (key.length() == 0) {
        emptyRecords.add(hashedTo, records);
      }
      top.offer(key, hashedTo);
    }
    if (key.length() > 0) {
      rivals.add(key, hash, placed);
    }
  }

  @Override
  public void addUnkeyed(KeyRows rows) {
    nullKeys += rows.totalRecords();
    addScattered(rows, nullRecords);
    unkeyed.addAll(UnkeyedSpread.Run.of(rows));
  }

  @Override
  public void merge(SkewPass other) {
    load.merge(other.load);
    for (int i = 0; i < placed.length; i++) {
      tried.get(i).merge(other.tried.get(i));
    }
    rivals.merge(other.rivals);
    top.merge(other.top);
    nullRecords.addAll(other.nullRecords);
    unkeyed.addAll(other.unkeyed);
    emptyRecords.addAll(other.emptyRecords);
    olderRecords.addAll(other.olderRecords);
    olderRecordsOwed.addAll(other.olderRecordsOwed);
    strayRecords.addAll(other.strayRecords);
    strayKeys.addAll(other.strayKeys);
    keys += other.keys;
    nullKeys += other.nullKeys;
    emptyKeys += other.emptyKeys;
  }

  private void addRows(KeyRows key, int hash, int hashedTo) {

    for (int row = 0; row < key.size(); row++) {
      int partition = key.partition(row);
      long here = key.records(row);
      load.add(partition, here, 1, key.bytes(row));

      if (key.length() == 0) {
        emptyRecords.add(partition, here);
      } else if (partition != hashedTo && assumptions.placedEarlier(hash, partition)) {
        olderRecords.add(partition, here);
        olderRecordsOwed.add(hashedTo, here);
      } else if (partition != hashedTo || !assumptions.schemeKnown()) {
        strayRecords.add(partition, here);
        strayKeys.add(partition, 1);
      }
    }
    top.offerWhereBusiest(key);
  }

  private void addScattered(KeyRows rows, Tally where) {
    tried.forEach(other -> other.scatter(rows));
    if (!assumptions.observed()) {
      load.scatter(rows);
      return;
    }
    for (int row = 0; row < rows.size(); row++) {
      load.add(rows.partition(row), rows.records(row), rows.length() < 0 ? 0 : 1, rows.bytes(row));
      where.add(rows.partition(row), rows.records(row));
    }
  }
}

package dev.kpart.internal.forecast;

import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Tally;
import dev.kpart.plan.Load;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** The records, keys and bytes of each partition at one count. */
public final class Loads implements Serializable {
  private final int partitions;
  private final Tally records = new Tally();
  private final Tally keys = new Tally();
  private final Tally bytes = new Tally();
  private long scatteredRecords;
  private long scatteredBytes;

  public Loads(int partitions) {
    this.partitions = partitions;
  }

  public void add(int partition, long recordCount, int keyCount, long byteCount) {
    records.add(partition, recordCount);
    keys.add(partition, keyCount);
    bytes.add(partition, byteCount);
  }

  /** For a count of which only the records matter. */
  public void addRecords(int partition, long recordCount) {
    records.add(partition, recordCount);
  }

  /** Adds records that the producer places as it likes. They count as evenly spread. */
  public void scatter(KeyRows rows) {
    scatteredRecords += rows.totalRecords();
    scatteredBytes += rows.totalBytes();
  }

  public void merge(Loads other) {
    records.addAll(other.records);
    keys.addAll(other.keys);
    bytes.addAll(other.bytes);
    scatteredRecords += other.scatteredRecords;
    scatteredBytes += other.scatteredBytes;
  }

  public int partitions() {
    return partitions;
  }

  public long records(int partition) {
    return records.get(partition) + part(scatteredRecords, partition);
  }

  public long totalRecords() {
    return records.total() + scatteredRecords;
  }

  public long keys(int partition) {
    return keys.get(partition);
  }

  public long totalKeys() {
    return keys.total();
  }

  public int busiest() {
    return IntStream.range(0, partitions).reduce(0, (a, b) -> records(b) > records(a) ? b : a);
  }

  public double busiestShare() {
    return share(records(busiest()));
  }

  public double share(long recordCount) {
    return recordCount == 0 ? 0 : (double) recordCount / totalRecords();
  }

  public List<Integer> empty() {
    return IntStream.range(0, partitions).filter(p -> records(p) == 0).boxed().toList();
  }

  public List<Load> list() {
    return IntStream.range(0, partitions)
        .mapToObj(p -> new Load(p, records(p), keys(p), bytes.get(p) + part(scatteredBytes, p)))
        .toList();
  }

  private long part(long total, int partition) {
    return total / partitions + (partition < total % partitions ? 1 : 0);
  }
}

package dev.kpart.cluster.internal.migrate.plan;

import dev.kpart.cluster.internal.migrate.order.RecordSize;
import dev.kpart.internal.records.RecordView;
import java.util.Arrays;

/** What the surveyed records add up to. */
public final class Totals {
  public long records;
  public long bytes;
  public long nullKeys;
  public long untimedRecords;
  public long tombstones;

  int largestRecord;
  long earliestTime = Long.MAX_VALUE;
  long latestTime;

  /** For each partition, just past its last record. */
  public final long[] ends;

  public Totals(int partitions) {
    ends = new long[partitions];
  }

  public void add(RecordView record) {
    int size = RecordSize.of(record);
    records++;
    bytes += size;
    untimedRecords += record.time < 0 ? 1 : 0;
    largestRecord = Math.max(largestRecord, size);
    earliestTime = record.time < 0 ? earliestTime : Math.min(earliestTime, record.time);
    latestTime = Math.max(latestTime, record.time);
    ends[record.partition] = record.offset + 1;

    if (record.keyLength < 0) {
      nullKeys++;
    } else if (record.valueLength < 0) {
      tombstones++;
    }
  }

  public synchronized void add(Totals other) {
    records += other.records;
    bytes += other.bytes;
    nullKeys += other.nullKeys;
    untimedRecords += other.untimedRecords;
    tombstones += other.tombstones;

    largestRecord = Math.max(largestRecord, other.largestRecord);
    earliestTime = Math.min(earliestTime, other.earliestTime);
    latestTime = Math.max(latestTime, other.latestTime);
    Arrays.setAll(ends, p -> Math.max(ends[p], other.ends[p]));
  }
}

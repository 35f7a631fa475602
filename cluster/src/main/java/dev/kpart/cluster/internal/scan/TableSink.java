package dev.kpart.cluster.internal.scan;

import dev.kpart.Key;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.RecordSink;

/** Adds one thread's records to a key table. */
public final class TableSink implements RecordVisitor {
  private static final Key REPAIR_HEADER = Key.of(KeyRows.REPAIR_HEADER);

  private final RecordSink writer;
  private final ScanRange range;

  public TableSink(RecordSink writer, ScanRange range) {
    this.writer = writer;
    this.range = range;
  }

  @Override
  public void accept(RecordView record) {
    if (!range.includes(record.time)) {
      return;
    }
    writer.add(
        record.keyArray,
        record.keyOffset,
        record.keyLength,
        record.partition + (isRepair(record) ? KeyRows.REPAIR : 0),
        record.offset,
        record.time < 0 ? KeyRows.NO_TIME : record.time,
        record.valueLength);
  }

  @Override
  public void close() {
    writer.close();
  }

  private static boolean isRepair(RecordView record) {
    return record.valueLength < 0
        && record.keyLength >= 0
        && record.lastHeader(REPAIR_HEADER) != null;
  }
}

package dev.kpart.internal.records;

import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.RecordSink;
import org.jspecify.annotations.Nullable;

/** Adds one thread's records to a key table. */
public final class TableSink implements RecordVisitor {

  private final RecordSink writer;
  private final @Nullable RecordVisitor next;

  public TableSink(RecordSink writer) {
    this(writer, null);
  }

  /** Then passes each record on to another visitor. */
  public TableSink(RecordSink writer, @Nullable RecordVisitor next) {
    this.writer = writer;
    this.next = next;
  }

  @Override
  public void accept(RecordView record) {

    SchemaId headerId = record.headerSchemaId(SchemaId.Headers.KEY);
    if (headerId != null) {
      writer.addHeaderId(headerId);
    }
    writer.add(
        record.keyArray,
        record.keyOffset,
        record.keyLength,
        record.partition + (record.isRepair() ? KeyRows.REPAIR : 0),
        record.offset,
        record.time < 0 ? KeyRows.NO_TIME : record.time,
        record.valueLength);
    if (next != null) {
      next.accept(record);
    }
  }

  @Override
  public void endPartition(int partition) {
    writer.endPartition(partition);
  }

  @Override
  public void close() {
    writer.close();
    if (next != null) {
      next.close();
    }
  }
}

package dev.kpart.cluster.internal.scan;

import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.RowWriter;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Adds one thread's records to a key table. */
public final class TableSink implements RecordSink {

  private static final byte[] NO_KEY = {};

  private final RowWriter writer;
  private final ScanRange range;

  public TableSink(RowWriter writer, ScanRange range) {
    this.writer = writer;
    this.range = range;
  }

  @Override
  public void accept(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    long time = record.timestamp();
    if (!range.includes(time)) {
      return;
    }
    ByteBuffer key = record.key();
    writer.add(
        key == null ? NO_KEY : key.array(),
        key == null ? 0 : key.arrayOffset() + key.position(),
        key == null ? -1 : key.remaining(),
        record.partition(),
        record.offset(),
        time < 0 || isRepair(record) ? KeyRows.NO_TIME : time,
        record.serializedValueSize());
  }

  @Override
  public void close() {
    writer.close();
  }

  private static boolean isRepair(ConsumerRecord<?, ?> record) {
    return record.serializedValueSize() < 0
        && record.headers().lastHeader(KeyRows.REPAIR_HEADER) != null;
  }
}

package dev.kpart.cluster.internal.scan;

import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.RecordSink;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Adds one thread's records to a key table. */
public final class TableSink implements RecordListener {

  private static final byte[] NO_KEY = {};

  private final RecordSink writer;
  private final ScanRange range;

  public TableSink(RecordSink writer, ScanRange range) {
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
        record.partition() + (isRepair(record) ? KeyRows.REPAIR : 0),
        record.offset(),
        time < 0 ? KeyRows.NO_TIME : time,
        record.serializedValueSize());
  }

  @Override
  public void close() {
    writer.close();
  }

  private static boolean isRepair(ConsumerRecord<?, ?> record) {
    return record.serializedValueSize() < 0
        && record.key() != null
        && record.headers().lastHeader(KeyRows.REPAIR_HEADER) != null;
  }
}

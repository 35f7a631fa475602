package dev.kpart.cluster.internal.scan;

import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.RowWriter;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Adds one thread's records to a key table, and lets go of their values at once. */
public final class TableSink implements RecordSink {

  private static final byte[] NO_KEY = {};
  private static final int BATCH_HEADER_BYTES = 61;
  private static final int LARGE_RECORD_BYTES = 1024;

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

  /**
   * A decompressed record has an array of its own, which its key would keep alive with the value in
   * it. In a fetch's array no key lies so near the start.
   */
  @Override
  public ByteBuffer retainKey(ByteBuffer key) {
    boolean pinsItsValue =
        key.arrayOffset() + key.position() < BATCH_HEADER_BYTES
            && key.array().length > LARGE_RECORD_BYTES;
    return pinsItsValue ? ByteBuffer.allocate(key.remaining()).put(key).flip() : key;
  }

  @Override
  public @Nullable ByteBuffer retainValue(ByteBuffer value) {
    return null;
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

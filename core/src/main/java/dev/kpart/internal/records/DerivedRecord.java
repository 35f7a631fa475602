package dev.kpart.internal.records;

import dev.kpart.Key;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record that is made from another: a copy to keep, or the same with a field as its key. */
public final class DerivedRecord extends RecordView {
  private RecordView written = this;
  private @Nullable List<Header> ownHeaders;

  private DerivedRecord() {}

  /** Returns a visitor that passes each record on with a field as its key, or else with none. */
  public static RecordVisitor keyedBy(RecordField field, RecordVisitor visitor) {
    DerivedRecord view = new DerivedRecord();
    return new RecordVisitor() {
      @Override
      public void accept(RecordView record) {
        view.take(record, field.of(record));
        view.written = record;
        visitor.accept(view);
      }

      @Override
      public long wantedFrom(int partition) {
        return visitor.wantedFrom(partition);
      }

      @Override
      public void endPartition(int partition) {
        visitor.endPartition(partition);
      }

      @Override
      public void close() {
        visitor.close();
      }
    };
  }

  static RecordView copyOf(RecordView record) {
    DerivedRecord copy = new DerivedRecord();
    Key value = record.value();
    copy.take(record, record.key());
    copy.setValue(value == null ? null : ByteBuffer.wrap(value.bytes()));
    copy.ownHeaders = List.copyOf(record.headers());
    return copy;
  }

  @Override
  public List<Header> headers() {
    return ownHeaders != null ? ownHeaders : written.headers();
  }

  @Override
  public RecordView asWritten() {
    return written;
  }

  private void take(RecordView record, @Nullable Key key) {
    topic = record.topic;
    partition = record.partition;
    offset = record.offset;
    time = record.time;
    setKey(key == null ? null : ByteBuffer.wrap(key.bytes()));
    valueArray = record.valueArray;
    valueOffset = record.valueOffset;
    valueLength = record.valueLength;
    producerId = record.producerId;
    transactional = record.transactional;
    clientHint = record.clientHint;
    batchFirstTime = record.batchFirstTime;
    batchLastTime = record.batchLastTime;
  }
}

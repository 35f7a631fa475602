package dev.kpart.cluster.internal.scan;

import dev.kpart.Key;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record from Kafka's consumer, which shows nothing of its batch. */
public final class ConsumedRecord extends RecordView {
  private org.apache.kafka.common.header.Header[] written = {};
  private @Nullable List<Header> headers;

  public ConsumedRecord at(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    topic = record.topic();
    partition = record.partition();
    offset = record.offset();
    time = record.timestamp();
    setKey(record.key());
    setValue(record.value());
    written = record.headers().toArray();
    headers = written.length == 0 ? List.of() : null;
    return this;
  }

  @Override
  public List<Header> headers() {
    if (headers == null) {
      headers =
          Arrays.stream(written)
              .map(
                  header ->
                      new Header(
                          Key.of(RecordBytes.name(header)),
                          header.value() == null ? null : Key.of(header.value())))
              .toList();
    }
    return headers;
  }

  /** Returns a listener that shows each record to the visitor, and leaves it open. */
  static RecordListener listener(RecordVisitor visitor) {
    ConsumedRecord view = new ConsumedRecord();
    return new RecordListener() {
      @Override
      public void accept(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        visitor.accept(view.at(record));
      }

      @Override
      public long wantedFrom(int partition) {
        return visitor.wantedFrom(partition);
      }
    };
  }
}

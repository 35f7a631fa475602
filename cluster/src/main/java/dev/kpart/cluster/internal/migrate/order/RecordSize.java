package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.internal.records.RecordView;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;

/** How large a record is, uncompressed. */
public final class RecordSize {
  private RecordSize() {}

  public static int of(RecordView record) {
    int size = Math.max(0, record.keyLength) + Math.max(0, record.valueLength);
    for (RecordView.Header header : record.headers()) {
      size += header.name().length() + (header.value() == null ? 0 : header.value().length()) + 4;
    }
    return size;
  }

  /** Returns the bytes of its key, value and headers. */
  public static int of(ConsumerRecord<?, ?> record) {
    int size = Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
    for (Header header : record.headers().toArray()) {
      byte[] value = header.value();
      // Each header also has two lengths.
      size += Utils.utf8Length(header.key()) + (value == null ? 0 : value.length) + 4;
    }
    return size;
  }
}

package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.internal.records.RecordView;

/** How large a record is, uncompressed. */
public final class RecordSize {
  private RecordSize() {}

  public static int of(RecordView record) {
    int size = Math.max(0, record.keyLength) + Math.max(0, record.valueLength);
    for (RecordView.Header header : record.headers()) {
      // Each header also has two lengths.
      size += header.name().length() + (header.value() == null ? 0 : header.value().length()) + 4;
    }
    return size;
  }
}

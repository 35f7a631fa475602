package dev.kpart.cluster.internal.batches;

import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordView;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.Record;

/** A record in message format 0 or 1, which has no headers and no producer id. */
final class OldRecord extends RecordView {
  OldRecord() {
    clientHint = ClientHint.OLD_FORMAT;
  }

  void set(Record record) {
    record.ensureValid();
    offset = record.offset();
    time = record.timestamp();
    setKey(record.key());
    setValue(record.value());
  }

  @Override
  public List<Header> headers() {
    return List.of();
  }
}

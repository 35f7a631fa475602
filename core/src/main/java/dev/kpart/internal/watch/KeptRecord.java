package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.writers.KeyOnPartition;
import java.util.List;

/**
 * One record, as far as a watch keeps it.
 *
 * @param seenAt when it was read, on the watch's own clock
 */
record KeptRecord(
    KeyOnPartition pair,
    long offset,
    long time,
    long producerId,
    ClientHint client,
    List<RecordView.Header> headers,
    long seenAt) {
  /** Longer keys are counted and placed, but not kept. */
  static final int LONGEST_KEY = 4096;

  private static final Key NO_KEY = Key.of("");
  private static final int MOST_HEADERS = 8;
  private static final int LONGEST_HEADER = 100;

  static KeptRecord of(RecordView record, long now) {
    return new KeptRecord(
        new KeyOnPartition(requireNonNullElse(record.key(), NO_KEY), record.partition),
        record.offset,
        record.time,
        record.producerId,
        record.clientHint,
        record.headers().stream().filter(KeptRecord::mayNameAService).limit(MOST_HEADERS).toList(),
        now);
  }

  Key key() {
    return pair.key();
  }

  void addTo(RecordSink sink) {
    sink.add(
        key().bytes(),
        0,
        key().length(),
        pair.partition(),
        offset,
        time < 0 ? KeyRows.NO_TIME : time,
        0);
  }

  private static boolean mayNameAService(RecordView.Header header) {
    Key value = header.value();
    return value != null
        && header.name().length() + value.length() <= LONGEST_HEADER
        && !new HeaderField(header.name()).isSecret();
  }
}

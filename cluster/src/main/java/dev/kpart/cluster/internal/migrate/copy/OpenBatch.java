package dev.kpart.cluster.internal.migrate.copy;

import dev.kpart.cluster.internal.batches.RecordBuffer;
import dev.kpart.cluster.internal.migrate.state.Checksum;
import dev.kpart.cluster.internal.migrate.state.PendingBatch;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.records.RecordView;

/**
 * A batch for one partition of the target as it is filled: its records, and what is saved of it.
 */
public final class OpenBatch {
  final PendingBatch saved = new PendingBatch();
  public final RecordBuffer records;
  private final State state;
  private final Checksum checksum;
  private PendingBatch.Span span = new PendingBatch.Span();

  /** The offset from which a record needs a new span. */
  private long spanLimit;

  OpenBatch(State state, int partition, long hashBefore, RecordBuffer records) {
    this.state = state;
    this.records = records;
    checksum = Checksum.after(hashBefore);
    saved.partition = partition;
    saved.hashBefore = hashBefore;
  }

  /** Returns the time that a record has in the target, which every run must choose alike. */
  static long timeOfCopy(State state, RecordView record) {
    return record.time < 0 ? state.setup.startedAt() : record.time;
  }

  /** Adds a record of the source, and returns whether it began a span. */
  boolean add(RecordView record, int size) {
    long time = timeOfCopy(state, record);
    records.add(record, saved.records++, time);
    // After the cut-over the target has its own settings, under which the broker may set the time.
    checksum.add(record, state.done() ? 0 : time);
    saved.hash = checksum.hash;
    saved.bytes += size;
    saved.nullKeys += record.keyLength < 0 ? 1 : 0;
    saved.untimedRecords += record.time < 0 ? 1 : 0;
    boolean begins = record.partition != span.partition || record.offset >= spanLimit;
    if (begins) {
      beginSpan(record.partition, record.offset);
    }
    span.to = record.offset + 1;
    span.records++;
    return begins;
  }

  /** Notes that a record which belongs in this partition is left out. */
  void skip() {
    spanLimit = 0;
  }

  private void beginSpan(int partition, long offset) {
    span = new PendingBatch.Span();
    span.partition = partition;
    span.from = offset;
    saved.spans.add(span);
    spanLimit = Long.MAX_VALUE;
    for (State.Group group : state.groups.values()) {
      long committed = group.committed[partition];
      spanLimit = committed > offset ? Math.min(spanLimit, committed) : spanLimit;
    }
  }
}

package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.internal.spill.PartitionSpools;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One source partition during a copy: how far it has come, and the records fetched beyond that. */
public final class PartitionCursor {
  private static final int HEAP_BYTES_PER_RECORD = 160;

  private final int partition;
  private final PartitionSpools<Wait> waits;
  private List<ConsumerRecord<byte[], byte[]>> fetched = List.of();
  private int taken;
  private long heapBytes;
  private long fetchedTo;
  private long next;
  private @Nullable Wait wait;
  private boolean blocked;

  PartitionCursor(int partition, long next, PartitionSpools<Wait> waits) {
    this.partition = partition;
    this.next = next;
    this.fetchedTo = next;
    this.waits = waits;
    this.wait = waits.next(partition);
  }

  public int partition() {
    return partition;
  }

  /** Returns the offset from which this cursor needs records. */
  public long fetchedTo() {
    return fetchedTo;
  }

  /**
   * Gives a cursor that needs records all the records below {@code position}, which may be none.
   */
  public void fill(List<ConsumerRecord<byte[], byte[]>> records, long position) {
    fetched = records;
    taken = 0;
    fetchedTo = position;
    heapBytes = 0;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      heapBytes += HEAP_BYTES_PER_RECORD + RecordSize.of(record);
    }
  }

  /** Everything below this offset is copied, and nothing else. */
  long next() {
    return next;
  }

  long heapBytes() {
    return heapBytes;
  }

  /** Returns the wait that stopped the last {@link #advance}, if one did. */
  @Nullable Wait blockedBy() {
    return blocked ? wait : null;
  }

  boolean needsRecords(long limit) {
    return !blocked && next < limit && taken == fetched.size();
  }

  /** Copies what it can below the limit, and returns whether it came any further. */
  boolean advance(
      long limit, List<PartitionCursor> cursors, Consumer<ConsumerRecord<byte[], byte[]>> sink) {
    long before = next;
    blocked = false;
    while (next < limit && !blocked) {
      long head = taken < fetched.size() ? fetched.get(taken).offset() : fetchedTo;
      // Compaction may have removed the waiting record since the survey. The wait still holds.
      if (wait != null && wait.offset() <= head && wait.offset() < limit) {
        next = wait.offset();
        blocked = cursors.get(wait.onPartition()).next <= wait.onOffset();
        if (!blocked) {
          dropWait();
        }
        continue;
      }
      next = Math.min(head, limit);
      if (next == limit || taken == fetched.size()) {
        break;
      }
      sink.accept(fetched.get(taken++));
      next++;
    }
    if (taken == fetched.size()) {
      fill(List.of(), fetchedTo);
    }
    return next > before;
  }

  void dropWait() {
    wait = waits.next(partition);
  }

  /** Frees the fetched records. They are fetched again when the cursor can use them. */
  void forget() {
    fill(List.of(), next);
  }
}

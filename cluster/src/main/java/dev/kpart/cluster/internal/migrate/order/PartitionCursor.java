package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.cluster.internal.batches.RecordBuffer;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.spill.PartitionSpools;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One source partition during a copy: how far it has come, and the records fetched beyond that. */
public final class PartitionCursor {

  private final int partition;
  private final PartitionSpools<Wait> waits;
  private Supplier<@Nullable RecordView> fetched = () -> null;
  private @Nullable RecordView head;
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
  public void fill(RecordBuffer records, long position) {
    fetched = records.reader(partition);
    head = fetched.get();
    fetchedTo = position;
    heapBytes = records.bytes();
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
    return !blocked && next < limit && head == null;
  }

  /** Copies what it can below the limit, and returns whether it came any further. */
  boolean advance(long limit, List<PartitionCursor> cursors, Consumer<RecordView> sink) {
    long before = next;
    blocked = false;
    while (next < limit && !blocked) {
      long offset = head == null ? fetchedTo : head.offset;
      // Compaction may have removed the waiting record since the survey. The wait still holds.
      if (wait != null && wait.offset() <= offset && wait.offset() < limit) {
        next = wait.offset();
        blocked = cursors.get(wait.onPartition()).next <= wait.onOffset();
        if (!blocked) {
          dropWait();
        }
        continue;
      }
      next = Math.min(offset, limit);
      if (next == limit || head == null) {
        break;
      }
      sink.accept(head);
      head = fetched.get();
      next++;
    }
    if (head == null) {
      free();
    }
    return next > before;
  }

  void dropWait() {
    wait = waits.next(partition);
  }

  /** Frees the fetched records. They are fetched again when the cursor can use them. */
  void forget() {
    free();
    fetchedTo = next;
  }

  private void free() {
    fetched = () -> null;
    head = null;
    heapBytes = 0;
  }
}

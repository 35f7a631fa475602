package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.spill.PartitionSpools;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Interleaves the source's partitions so that every wait is met, or its key is named. */
public final class Merge {
  /** Fetches records. */
  public interface Feed {
    /** Waits a little for records, and {@link PartitionCursor#fill fills} any of these cursors. */
    void fetch(List<PartitionCursor> waiting);
  }

  private final List<PartitionCursor> cursors;
  private final Feed feed;
  private final long memoryBytes;

  public Merge(long[] from, PartitionSpools<Wait> waits, Feed feed, long memoryBytes) {
    this.cursors =
        IntStream.range(0, from.length)
            .mapToObj(p -> new PartitionCursor(p, from[p], waits))
            .toList();
    this.feed = feed;
    this.memoryBytes = memoryBytes;
  }

  /** Returns, for each partition, the offset below which everything is copied. */
  public long[] next() {
    return cursors.stream().mapToLong(PartitionCursor::next).toArray();
  }

  /**
   * Copies the records below these offsets, but for those that wait on a record beyond them. While
   * the sink has a record, {@link #next} does not yet count it as copied.
   */
  public void copyBelow(long[] limits, Consumer<RecordView> sink, Consumer<Doubt> doubts) {
    while (true) {
      boolean moved = false;
      for (PartitionCursor cursor : cursors) {
        moved |= cursor.advance(limits[cursor.partition()], cursors, sink);
      }
      if (moved) {
        continue;
      }
      List<PartitionCursor> waiting =
          cursors.stream()
              .filter(cursor -> cursor.needsRecords(limits[cursor.partition()]))
              .toList();
      if (!waiting.isEmpty()) {
        makeRoom();
        feed.fetch(waiting);
        continue;
      }
      List<Wait> cycle = cycle();
      if (cycle.isEmpty()) {
        return;
      }
      Wait givenUp = Collections.max(cycle, Wait.BY_SUSPICION);
      doubts.accept(new Doubt(givenUp.key(), Doubt.Reason.CONFLICT));
      cursors.get(givenUp.partition()).dropWait();
    }
  }

  private void makeRoom() {
    long kept = 0;
    for (PartitionCursor cursor : cursors) {
      if (kept + cursor.heapBytes() > memoryBytes) {
        cursor.forget();
      }
      kept += cursor.heapBytes();
    }
  }

  /** Finds cursors that wait for each other. A blocked cursor waits for just one other. */
  private List<Wait> cycle() {
    int[] reachedFrom = new int[cursors.size()];
    Arrays.fill(reachedFrom, -1);
    for (int start = 0; start < cursors.size(); start++) {
      List<Wait> path = new ArrayList<>();
      int at = start;
      for (Wait wait = cursors.get(at).blockedBy();
          wait != null && reachedFrom[at] < 0;
          wait = cursors.get(at).blockedBy()) {
        reachedFrom[at] = start;
        path.add(wait);
        at = wait.onPartition();
      }
      if (reachedFrom[at] == start) {
        int entrance = at;
        return path.stream().dropWhile(wait -> wait.partition() != entrance).toList();
      }
    }
    return List.of();
  }
}

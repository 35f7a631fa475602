package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.cluster.internal.migrate.spill.PartitionSpools;
import dev.kpart.internal.migrate.Doubt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Interleaves the source's partitions so that every wait is met, or its key is named. */
public final class Merge {
  /** Fetches records. */
  public interface Feed {
    /** Waits a little for records, and {@link Lane#fill fills} any of these lanes. */
    void fetch(List<Lane> hungry);
  }

  private final List<Lane> lanes;
  private final Feed feed;
  private final long memoryBytes;

  public Merge(long[] from, PartitionSpools<Wait> waits, Feed feed, long memoryBytes) {
    this.lanes =
        IntStream.range(0, from.length).mapToObj(p -> new Lane(p, from[p], waits)).toList();
    this.feed = feed;
    this.memoryBytes = memoryBytes;
  }

  /** Returns, for each partition, the offset below which everything is copied. */
  public long[] next() {
    return lanes.stream().mapToLong(Lane::next).toArray();
  }

  /**
   * Copies the records below these offsets, but for those that wait on a record beyond them. While
   * the sink has a record, {@link #next} does not yet count it as copied.
   */
  public void copyBelow(
      long[] limits, Consumer<ConsumerRecord<byte[], byte[]>> sink, Consumer<Doubt> doubts) {
    while (true) {
      boolean moved = false;
      for (Lane lane : lanes) {
        moved |= lane.advance(limits[lane.partition()], lanes, sink);
      }
      if (moved) {
        continue;
      }
      List<Lane> hungry =
          lanes.stream().filter(lane -> lane.isHungry(limits[lane.partition()])).toList();
      if (!hungry.isEmpty()) {
        makeRoom();
        feed.fetch(hungry);
        continue;
      }
      List<Wait> cycle = cycle();
      if (cycle.isEmpty()) {
        return;
      }
      Wait givenUp = Collections.max(cycle, Wait.BY_SUSPICION);
      doubts.accept(new Doubt(givenUp.key(), Doubt.Reason.CONFLICT));
      lanes.get(givenUp.partition()).dropWait();
    }
  }

  private void makeRoom() {
    long kept = 0;
    for (Lane lane : lanes) {
      if (kept + lane.heapBytes() > memoryBytes) {
        lane.forget();
      }
      kept += lane.heapBytes();
    }
  }

  /** Finds lanes that wait for each other. A blocked lane waits for just one other. */
  private List<Wait> cycle() {
    int[] reachedFrom = new int[lanes.size()];
    Arrays.fill(reachedFrom, -1);
    for (int start = 0; start < lanes.size(); start++) {
      List<Wait> path = new ArrayList<>();
      int at = start;
      for (Wait wait = lanes.get(at).blockedBy();
          wait != null && reachedFrom[at] < 0;
          wait = lanes.get(at).blockedBy()) {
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

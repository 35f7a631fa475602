package dev.kpart.internal.table;

import dev.kpart.internal.hash.TableHash;
import java.util.Arrays;

/** One thread's way into a {@link Combiner}. Records count once it is closed. */
public class RowWriter implements AutoCloseable {
  private final Combiner combiner;
  private final Batch[] batches;

  public RowWriter(Combiner combiner) {
    this.combiner = combiner;
    batches = new Batch[combiner.laneCount()];
    Arrays.setAll(batches, lane -> new Batch());
  }

  /**
   * Adds one record. The key's bytes are copied.
   *
   * @param keyLength -1 for a null key
   * @param offset at least 0
   * @param time the timestamp, or {@link KeyRows#NO_TIME}
   * @param valueLength -1 for a tombstone
   */
  public final void add(
      byte[] key,
      int keyOffset,
      int keyLength,
      int partition,
      long offset,
      long time,
      int valueLength) {
    long bytes = (long) Math.max(0, keyLength) + Math.max(0, valueLength);
    stage(
        key,
        keyOffset,
        keyLength,
        partition,
        1,
        bytes,
        2 * offset + (valueLength < 0 ? 1 : 0),
        time);
  }

  /** Adds many records of one key at once, as a line of a weighted key list gives them. */
  public final void addWeighted(
      byte[] key, int keyOffset, int keyLength, int partition, long records) {
    stage(
        key,
        keyOffset,
        keyLength,
        partition,
        records,
        records * Math.max(0, keyLength),
        0,
        KeyRows.NO_TIME);
  }

  @Override
  public final void close() {
    for (int lane = 0; lane < batches.length; lane++) {
      combiner.add(lane, batches[lane]);
    }
  }

  private void stage(
      byte[] key,
      int keyOffset,
      int keyLength,
      int partition,
      long records,
      long bytes,
      long lastOffset,
      long time) {
    long hash =
        TableHash.of(key, keyOffset, Math.max(0, keyLength)) + partition * 0x9e3779b97f4a7c15L;
    int lane = (int) (((hash >>> 32) * batches.length) >>> 32);
    if (batches[lane].add(
        (int) hash, key, keyOffset, keyLength, partition, records, bytes, lastOffset, time)) {
      combiner.add(lane, batches[lane]);
    }
  }
}

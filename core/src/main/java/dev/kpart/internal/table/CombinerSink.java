package dev.kpart.internal.table;

import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.keys.SchemaId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thread's way into a {@link Combiner}. */
public final class CombinerSink implements RecordSink {
  private final Combiner combiner;
  private final Batch[] batches;

  /** By lane, the full batches of the present block. */
  private final List<List<Batch>> held = new ArrayList<>();

  private final Deque<Batch> spare = new ArrayDeque<>();
  private long block = -1;
  private @Nullable SchemaId lastHeaderId;

  public CombinerSink(Combiner combiner) {
    this.combiner = combiner;
    batches = new Batch[combiner.laneCount()];
    Arrays.setAll(batches, lane -> new Batch());
    Stream.generate(ArrayList<Batch>::new).limit(batches.length).forEach(held::add);
  }

  @Override
  public void add(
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

  @Override
  public void addWeighted(byte[] key, int keyOffset, int keyLength, int partition, long records) {
    if (records == 0) {
      return;
    }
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
  public void addHeaderId(SchemaId id) {
    if (!id.equals(lastHeaderId)) {
      lastHeaderId = id;
      combiner.headerIds().add(id);
    }
  }

  @Override
  public void startBlock(long number) {
    block = number;
  }

  @Override
  public void caughtUp() {
    int lane = 0;
    try {
      for (; block >= 0 && lane < batches.length; lane++) {
        hold(lane);
        combiner.addInTurn(lane, block, held.get(lane));
        spare.addAll(held.get(lane));
        held.get(lane).clear();
      }
    } finally {
      // Other threads wait for every lane, also if the disk is full.
      while (block >= 0 && ++lane < batches.length) {
        combiner.addInTurn(lane, block, List.of());
      }
      block = -1;
    }
  }

  @Override
  public void close() {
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
      if (block < 0) {
        combiner.add(lane, batches[lane]);
      } else {
        hold(lane);
      }
    }
  }

  private void hold(int lane) {
    held.get(lane).add(batches[lane]);
    batches[lane] = spare.isEmpty() ? new Batch() : spare.pop();
  }
}

package dev.kpart.internal.table;

import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Parallel;
import dev.kpart.internal.keys.KeyDecoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Totals records by key and partition, with no object per record. Whenever its memory is used up,
 * and at the end, it passes the rows on as one segment for each shard.
 *
 * <p>Rows are dealt by hash into several lanes with a lock each, so that threads seldom wait.
 */
public final class Combiner {
  public static final int SHARDS = 1024;

  private static final long MOST_LANE_BYTES = 1L << 30;

  /** Receives encoded rows, which {@link Rows#merge} combines. Called from the writers' threads. */
  @FunctionalInterface
  public interface Sink {
    void accept(int shard, byte[] segment);
  }

  private final KeyDecoder decoder;
  private final long[][] committed;
  private final long laneBytes;
  private final Sink sink;
  private final List<Lane> lanes = new ArrayList<>();
  private final HeaderSchemaIds headerIds = new HeaderSchemaIds();

  public Combiner(
      KeyDecoder decoder, List<GroupOffsets> groups, int laneCount, long memoryBytes, Sink sink) {
    this.decoder = decoder;
    this.committed = groups.stream().map(Combiner::byPartition).toArray(long[][]::new);
    this.laneBytes = Math.min(memoryBytes / laneCount, MOST_LANE_BYTES);
    this.sink = sink;
    while (lanes.size() < laneCount) {
      lanes.add(new Lane());
    }
  }

  /** Passes on what is left, once every writer is closed. */
  public void finish(int threads) {
    Parallel.share(
        threads, lanes.size(), () -> lanes, (all, lane) -> drain(all.get(lane).takeRows()));
  }

  public HeaderSchemaIds headerIds() {
    return headerIds;
  }

  int laneCount() {
    return lanes.size();
  }

  void add(int lane, Batch batch) {
    RowArena full = lanes.get(lane).add(batch);
    if (full != null) {
      drain(full);
    }
  }

  /** Adds a block's batches once all earlier blocks have had their turn at the lane. */
  void addInTurn(int lane, long block, List<Batch> batches) {
    Lane shared = lanes.get(lane);
    shared.awaitTurn(block);
    try {
      batches.forEach(batch -> add(lane, batch));
    } finally {
      shared.passTurn();
    }
  }

  private final class Lane {
    private RowArena rows = new RowArena(committed);
    private long turn;

    synchronized void awaitTurn(long block) {
      try {
        while (turn < block) {
          wait();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IncompleteException("Interrupted before the work was done.", e);
      }
    }

    synchronized void passTurn() {
      turn++;
      notifyAll();
    }

    /** Returns the lane's rows if they have outgrown it, to be drained without holding the lock. */
    synchronized @Nullable RowArena add(Batch batch) {
      batch.moveTo(rows);
      return rows.bytesUsed() > laneBytes ? takeRows() : null;
    }

    synchronized RowArena takeRows() {
      RowArena taken = rows;
      rows = new RowArena(committed);
      return taken;
    }
  }

  private void drain(RowArena rows) {
    RowEncoder[] encoders = new RowEncoder[SHARDS];
    int expectedBytes = (int) (rows.bytesUsed() / 2 / SHARDS);
    byte[] scratch = new byte[1024];
    rows.forEach(
        (fields, key) -> {
          int keyOffset = (int) fields[Rows.KEY_OFFSET];
          int keyLength = (int) fields[Rows.KEY_LENGTH];
          long hash = keyLength < 0 ? 0 : decoder.hash(key, keyOffset, keyLength, scratch);
          fields[Rows.HASH] = hash;
          int shard = (int) hash & (SHARDS - 1);
          if (encoders[shard] == null) {
            encoders[shard] = new RowEncoder(expectedBytes);
          }
          encoders[shard].write(fields, 0, fields.length, key, keyOffset);
        });
    for (int shard = 0; shard < SHARDS; shard++) {
      if (encoders[shard] != null) {
        sink.accept(shard, encoders[shard].toBytes());
        encoders[shard] = null;
      }
    }
  }

  private static long[] byPartition(GroupOffsets group) {
    long[] offsets = new long[group.committed().keySet().stream().reduce(-1, Math::max) + 1];
    group.committed().forEach((partition, offset) -> offsets[partition] = offset);
    return offsets;
  }
}

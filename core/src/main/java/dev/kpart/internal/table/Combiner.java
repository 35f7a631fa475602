package dev.kpart.internal.table;

import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Parallel;
import dev.kpart.internal.keys.KeyDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Totals records by key and partition, with no object per record. Whenever its memory is used up,
 * and at the end, it passes the rows on as one segment for each shard.
 *
 * <p>A thread that reads whole partitions has rows of its own. Others share them, in lanes with a
 * lock each.
 */
public final class Combiner {
  public static final int SHARDS = 1024;

  private static final long MOST_ARENA_BYTES = 1L << 30;
  private static final long MOST_BUFFER_BYTES = 8 << 20;

  /** Receives encoded rows, which {@link Rows#merge} combines. Called from the writers' threads. */
  @FunctionalInterface
  public interface Sink {
    void accept(int shard, byte[] segment);
  }

  private final KeyDecoder decoder;
  private final long[][] committed;
  private final long memoryBytes;
  private final AtomicInteger partitionSinks = new AtomicInteger();
  private final Sink sink;
  private final List<Lane> lanes = new ArrayList<>();
  private final HeaderSchemaIds headerIds = new HeaderSchemaIds();

  public Combiner(
      KeyDecoder decoder, List<GroupOffsets> groups, int laneCount, long memoryBytes, Sink sink) {
    this.decoder = decoder;
    this.committed = groups.stream().map(Combiner::byPartition).toArray(long[][]::new);
    this.memoryBytes = memoryBytes;
    this.sink = sink;
    while (lanes.size() < laneCount) {
      lanes.add(new Lane());
    }
  }

  /** Passes on what is left, once every writer is closed. */
  public void finish(int threads) {
    Parallel.share(
            threads,
            lanes.size(),
            this::newWriter,
            (writer, lane) -> lanes.get(lane).takeRows().moveTo(writer))
        .forEach(ShardWriter::flush);
  }

  public HeaderSchemaIds headerIds() {
    return headerIds;
  }

  RowArena newArena() {
    return new RowArena(committed);
  }

  ShardWriter newWriter() {
    return new ShardWriter(
        decoder, committed.length, Math.min(MOST_BUFFER_BYTES, shareOfMemory(lanes.size())), sink);
  }

  /** Counts the threads that have rows of their own now. */
  AtomicInteger partitionSinks() {
    return partitionSinks;
  }

  long shareOfMemory(int shares) {
    return Math.min(memoryBytes / shares, MOST_ARENA_BYTES);
  }

  int laneCount() {
    return lanes.size();
  }

  void add(int lane, Batch batch) {
    RowArena full = lanes.get(lane).add(batch);
    if (full != null) {
      ShardWriter writer = newWriter();
      full.moveTo(writer);
      writer.flush();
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
    private RowArena rows = newArena();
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
      return rows.bytesUsed() > shareOfMemory(lanes.size()) ? takeRows() : null;
    }

    synchronized RowArena takeRows() {
      RowArena taken = rows;
      rows = newArena();
      return taken;
    }
  }

  private static long[] byPartition(GroupOffsets group) {
    long[] offsets = new long[group.committed().keySet().stream().reduce(-1, Math::max) + 1];
    group.committed().forEach((partition, offset) -> offsets[partition] = offset);
    return offsets;
  }
}

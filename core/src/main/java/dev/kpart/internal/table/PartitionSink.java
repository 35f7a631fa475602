package dev.kpart.internal.table;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A thread that alone reads its partitions. Each has its own rows, which stay in the processor's
 * cache, and whose memory serves the next partition.
 */
public final class PartitionSink extends CombinerSink {
  private final Batch batch = new Batch();
  private final Map<Integer, RowArena> open = new HashMap<>();
  private final ShardWriter writer;
  private @Nullable RowArena spare;
  private long bytesUsed;

  /** Of the records in the batch. */
  private int partition;

  public PartitionSink(Combiner combiner) {
    super(combiner);
    writer = combiner.newWriter();
    combiner.partitionSinks().incrementAndGet();
  }

  @Override
  public void endPartition(int ended) {
    addBatch();
    RowArena rows = open.remove(ended);
    if (rows != null) {
      rows.moveTo(writer);
      spare = rows;
      bytesUsed = open.values().stream().mapToLong(RowArena::bytesUsed).sum();
    }
  }

  @Override
  public void close() {
    addBatch();
    passOnAll();
    writer.flush();
    combiner.partitionSinks().decrementAndGet();
  }

  @Override
  Batch batchFor(long hash, int next) {
    if (next != partition) {
      addBatch();
      partition = next;
    }
    return batch;
  }

  @Override
  void full(long hash) {
    addBatch();
  }

  private void addBatch() {
    if (batch.size == 0) {
      return;
    }
    RowArena rows = open.get(partition);
    if (rows == null) {
      rows = spare == null ? combiner.newArena() : spare;
      spare = null;
      open.put(partition, rows);
    } else {
      bytesUsed -= rows.bytesUsed();
    }
    batch.moveTo(rows);
    bytesUsed += rows.bytesUsed();
    if (bytesUsed > combiner.shareOfMemory(combiner.partitionSinks().get())) {
      passOnAll();
    }
  }

  private void passOnAll() {
    open.values().forEach(rows -> rows.moveTo(writer));
    open.clear();
    spare = null;
    bytesUsed = 0;
  }
}

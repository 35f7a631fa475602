package dev.kpart.internal.table;

import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.keys.SchemaId;
import org.jspecify.annotations.Nullable;

/** One thread's way into a {@link Combiner}. */
abstract class CombinerSink implements RecordSink {
  final Combiner combiner;
  private @Nullable SchemaId lastHeaderId;

  CombinerSink(Combiner combiner) {
    this.combiner = combiner;
  }

  abstract Batch batchFor(long hash, int partition);

  /** Empties or replaces the batch that was last given for this hash. */
  abstract void full(long hash);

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
    if (batchFor(hash, partition & ~KeyRows.REPAIR)
        .add((int) hash, key, keyOffset, keyLength, partition, records, bytes, lastOffset, time)) {
      full(hash);
    }
  }
}

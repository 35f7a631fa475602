package dev.kpart.internal.table;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.keys.Canonicalizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Totals one thread's records by key and partition, with no object per record. When its memory is
 * used up, and on close, it passes the rows on as one segment for each shard.
 */
public class RowWriter implements AutoCloseable {
  public static final int SHARDS = 1024;

  private static final int BATCH = 256;
  private static final long MOST_ARENA_BYTES = 1L << 30;

  /** Receives encoded rows, which {@link Rows#merge} combines. */
  @FunctionalInterface
  public interface Sink {
    void accept(int shard, byte[] segment);
  }

  private final Canonicalizer canonicalizer;
  private final long memoryBytes;
  private final Sink sink;
  private @Nullable RowArena arena;

  // Records wait here so that the cache misses of a whole batch overlap.
  private final int[] hashes = new int[BATCH];
  private final int[] keyLengths = new int[BATCH];
  private final int[] partitions = new int[BATCH];
  private final long[] numbers = new long[4 * BATCH];
  private byte[] keys = new byte[64 * BATCH];
  private int keyBytes;
  private int waiting;

  @SuppressWarnings(
      "UnusedVariable") // Written so that the JIT keeps the loads that warm the cache.
  private long touched;

  public RowWriter(
      Canonicalizer canonicalizer, List<GroupOffsets> groups, long memoryBytes, Sink sink) {
    this.canonicalizer = canonicalizer;
    this.memoryBytes = Math.min(memoryBytes, MOST_ARENA_BYTES);
    this.sink = sink;
    this.arena = new RowArena(groups.stream().map(RowWriter::byPartition).toArray(long[][]::new));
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
    RowArena open = arena;
    if (open != null) {
      flush();
      arena = null;
      drain(open);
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
    int length = Math.max(0, keyLength);
    if (keyBytes + length > keys.length) {
      flush();
      if (length > keys.length) {
        keys = new byte[length];
      }
    }
    System.arraycopy(key, keyOffset, keys, keyBytes, length);
    keyBytes += length;
    int i = waiting++;
    hashes[i] = (int) TableHash.of(key, keyOffset, length) + partition * 0x9e3779b9;
    keyLengths[i] = keyLength;
    partitions[i] = partition;
    numbers[4 * i] = records;
    numbers[4 * i + 1] = bytes;
    numbers[4 * i + 2] = lastOffset;
    numbers[4 * i + 3] = time;
    if (waiting == BATCH) {
      flush();
    }
  }

  private void flush() {
    RowArena rows = requireNonNull(arena, "the writer is closed");
    long sum = 0;
    for (int i = 0; i < waiting; i++) {
      sum += rows.touchSlot(hashes[i]);
    }
    for (int i = 0; i < waiting; i++) {
      sum += rows.touchRow(hashes[i], keyLengths[i]);
    }
    touched = sum;
    for (int i = 0, at = 0; i < waiting; at += Math.max(0, keyLengths[i++])) {
      rows.add(
          hashes[i],
          keys,
          at,
          keyLengths[i],
          partitions[i],
          numbers[4 * i],
          numbers[4 * i + 1],
          numbers[4 * i + 2],
          numbers[4 * i + 3]);
    }
    waiting = 0;
    keyBytes = 0;
    if (rows.bytesUsed() > memoryBytes) {
      drain(rows);
    }
  }

  private void drain(RowArena rows) {
    RowEncoder[] encoders = new RowEncoder[SHARDS];
    int expectedBytes = 56 * (rows.rows() / SHARDS);
    byte[] scratch = new byte[1024];
    rows.drain(
        (fields, key) -> {
          int keyOffset = (int) fields[Rows.KEY_OFFSET];
          int keyLength = (int) fields[Rows.KEY_LENGTH];
          long hash = keyLength < 0 ? 0 : canonicalizer.hash(key, keyOffset, keyLength, scratch);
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

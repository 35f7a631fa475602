package dev.kpart.internal.table;

import dev.kpart.internal.keys.KeyDecoder;
import org.jspecify.annotations.Nullable;

/** Deals one thread's rows into shards, by the hash that a decoder gives their keys. */
public final class ShardWriter {
  private final KeyDecoder decoder;
  private final Rows rows;
  private final long segmentBytes;
  private final Combiner.Sink sink;
  private final @Nullable RowEncoder[] encoders = new RowEncoder[Combiner.SHARDS];
  private final byte[] scratch = new byte[1024];

  public ShardWriter(KeyDecoder decoder, int groups, long bufferBytes, Combiner.Sink sink) {
    this.decoder = decoder;
    this.rows = new Rows(groups);
    // Short of the limit, so that the last row does not make a buffer double.
    this.segmentBytes = bufferBytes / Combiner.SHARDS * 15 / 16;
    this.sink = sink;
  }

  /** Takes the rows of a segment that another decoder made. */
  public void add(byte[] segment) {
    rows.copy(segment, this);
  }

  /** Takes the arguments of {@link RowEncoder#write}, and fills in the hash. */
  void write(long[] fields, int at, int width, byte[] key, int keyOffset) {
    int length = (int) fields[at + Rows.KEY_LENGTH];
    long hash = length < 0 ? 0 : decoder.hash(key, keyOffset, length, scratch);
    fields[at + Rows.HASH] = hash;
    int shard = (int) hash & (Combiner.SHARDS - 1);
    RowEncoder encoder = encoders[shard];
    if (encoder == null) {
      encoder = new RowEncoder();
      encoders[shard] = encoder;
    }
    encoder.write(fields, at, width, key, keyOffset);
    if (encoder.size() > segmentBytes) {
      pass(shard);
    }
  }

  /** Passes on what is left. */
  public void flush() {
    for (int shard = 0; shard < encoders.length; shard++) {
      pass(shard);
    }
  }

  private void pass(int shard) {
    RowEncoder encoder = encoders[shard];
    if (encoder != null && encoder.size() > 0) {
      // Buffers are used again, but not one that a large key has stretched.
      encoders[shard] = encoder.size() > 2 * segmentBytes ? null : encoder;
      sink.accept(shard, encoder.take());
    }
  }
}

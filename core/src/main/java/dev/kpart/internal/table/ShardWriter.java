package dev.kpart.internal.table;

import dev.kpart.internal.keys.KeyDecoder;
import org.jspecify.annotations.Nullable;

/** Deals one thread's rows into shards, by the hash that a decoder gives their keys. */
public final class ShardWriter {
  private final KeyDecoder decoder;
  private final Rows rows;
  private final long bufferBytes;
  private final Combiner.Sink sink;
  private final @Nullable RowEncoder[] encoders = new RowEncoder[Combiner.SHARDS];
  private final byte[] scratch = new byte[1024];
  private long buffered;

  public ShardWriter(KeyDecoder decoder, int groups, long bufferBytes, Combiner.Sink sink) {
    this.decoder = decoder;
    this.rows = new Rows(groups);
    this.bufferBytes = bufferBytes;
    this.sink = sink;
  }

  /** Takes the rows of a finished shard that another decoder made. */
  public void add(byte[] shard) {
    rows.copy(shard, this);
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
    buffered += encoder.write(fields, at, width, key, keyOffset);
    if (buffered > bufferBytes) {
      flush();
    }
  }

  /** Passes on what is left. */
  public void flush() {
    for (int shard = 0; shard < encoders.length; shard++) {
      RowEncoder encoder = encoders[shard];
      byte[] segment = encoder == null ? new byte[0] : encoder.take();
      if (segment.length > 0) {
        sink.accept(shard, segment);
      }
      // Buffers are used again, but not those that a few large keys have stretched.
      if (segment.length > 4 * bufferBytes / encoders.length) {
        encoders[shard] = null;
      }
    }
    buffered = 0;
  }
}

package dev.kpart.internal.table;

import dev.kpart.internal.keys.KeyDecoder;
import org.jspecify.annotations.Nullable;

/** Deals the rows of finished shards out again, by the hash of another decoder. For one thread. */
public final class Regrouper {
  private final KeyDecoder decoder;
  private final Rows rows;
  private final long bufferBytes;
  private final Combiner.Sink sink;
  private final @Nullable RowEncoder[] encoders = new RowEncoder[Combiner.SHARDS];
  private final byte[] scratch = new byte[1024];
  private long buffered;

  public Regrouper(KeyDecoder decoder, int groups, long bufferBytes, Combiner.Sink sink) {
    this.decoder = decoder;
    this.rows = new Rows(groups);
    this.bufferBytes = bufferBytes;
    this.sink = sink;
  }

  public void add(byte[] shard) {
    for (int row = 0, count = rows.load(shard); row < count; row++) {
      int length = (int) rows.get(row, Rows.KEY_LENGTH);
      long hash =
          length < 0
              ? 0
              : decoder.hash(shard, (int) rows.get(row, Rows.KEY_OFFSET), length, scratch);
      int target = (int) hash & (Combiner.SHARDS - 1);
      RowEncoder encoder = encoders[target];
      if (encoder == null) {
        encoder = new RowEncoder(0);
        encoders[target] = encoder;
      }
      rows.writeWithHash(row, hash, encoder);
    }
    buffered += shard.length;
    if (buffered > bufferBytes) {
      flush();
    }
  }

  /** Passes on what is left. */
  public void flush() {
    for (int shard = 0; shard < encoders.length; shard++) {
      RowEncoder encoder = encoders[shard];
      if (encoder != null) {
        sink.accept(shard, encoder.toBytes());
        encoders[shard] = null;
      }
    }
    buffered = 0;
  }
}

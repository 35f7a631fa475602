package dev.kpart.internal.table;

import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.SchemaId;
import java.time.Clock;
import java.util.List;

/** A finished key table, wherever its shards are: in memory, on disk or on Spark. */
public interface Shards {
  Source source();

  KeyCodecs codecs();

  Clock clock();

  /** Returns the schema ids that records have in their headers. */
  List<SchemaId> headerIds();

  /**
   * Moves the keys so that those which this decoder reads alike meet in one shard. Until then, keys
   * meet by their bytes alone.
   */
  void regroup(KeyDecoder decoder);

  /** Makes one pass over every key. */
  <S extends Summary<S>> S summarize(Summary.Factory<S> factory);
}

package dev.kpart.internal.table;

import dev.kpart.internal.keys.KeyCodecs;
import java.time.Clock;

/** A finished key table, wherever its shards are: in memory, on disk or on Spark. */
public interface Shards {
  Source source();

  KeyCodecs codecs();

  Clock clock();

  /** Makes one pass over every key. */
  <S extends Summary<S>> S summarize(Summary.Factory<S> factory);
}

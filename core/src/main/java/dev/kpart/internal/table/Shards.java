package dev.kpart.internal.table;

import dev.kpart.internal.keys.Canonicalizer;

/** A finished key table, wherever its shards are: in memory, on disk or on Spark. */
public interface Shards {
  Source source();

  Canonicalizer canonicalizer();

  /** Makes one pass over every key. */
  <S extends Summary<S>> S summarize(Summary.Factory<S> factory);
}

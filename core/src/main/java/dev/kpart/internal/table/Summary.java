package dev.kpart.internal.table;

import java.io.Serializable;

/**
 * The result of one pass over a table. Each thread or Spark task fills its own from some of the
 * shards and they are merged, so the result must not depend on the order of keys or of merges.
 */
public interface Summary<S extends Summary<S>> extends KeyVisitor, Serializable {
  /** Adds the other's keys to this one. */
  void merge(S other);

  /** Makes an empty summary. */
  @FunctionalInterface
  interface Factory<S> extends Serializable {
    S create();
  }
}

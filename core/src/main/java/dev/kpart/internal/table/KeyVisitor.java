package dev.kpart.internal.table;

import java.util.List;

/** Receives a table's keys. The rows that it is handed are valid only during the call. */
@FunctionalInterface
public interface KeyVisitor {
  /** Called once for each distinct non-null key. */
  void add(KeyRows key);

  /** Called at most once, with the rows of the records that have no key. */
  default void addUnkeyed(KeyRows rows) {}

  /** Called for each key with a tombstone of kpart repair, even if it has no other record left. */
  default void addRepairs(KeyRows key) {}

  /** Called for two or more keys whose canonical forms hash alike, after each was added alone. */
  default void addSpellings(List<KeyRows> keys) {}
}

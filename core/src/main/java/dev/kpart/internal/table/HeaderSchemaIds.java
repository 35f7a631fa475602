package dev.kpart.internal.table;

import dev.kpart.internal.keys.SchemaId;
import java.io.Serializable;
import java.util.List;
import java.util.TreeSet;

/**
 * The schema ids that a topic's records have in headers. The table holds keys alone. Thread-safe.
 */
public final class HeaderSchemaIds implements Serializable {
  /** The lowest are kept, so that the result does not depend on the order of arrival. */
  private static final int MOST = 64;

  private final TreeSet<SchemaId> ids = new TreeSet<>();

  public synchronized void add(SchemaId id) {
    if (ids.add(id) && ids.size() > MOST) {
      ids.pollLast();
    }
  }

  public synchronized List<SchemaId> list() {
    return List.copyOf(ids);
  }
}

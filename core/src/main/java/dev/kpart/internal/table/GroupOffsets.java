package dev.kpart.internal.table;

import java.io.Serializable;
import java.util.Map;

/**
 * A consumer group's position on one topic.
 *
 * @param committed the next offset to read, by partition; a partition without one is left out
 */
public record GroupOffsets(String group, Map<Integer, Long> committed) implements Serializable {
  public GroupOffsets {
    committed = Map.copyOf(committed);
  }
}

package dev.kpart;

import org.jspecify.annotations.Nullable;

/** Chooses the partition for a record's key. */
@FunctionalInterface
public interface Partitioner {
  /**
   * Returns a partition from 0 to {@code numPartitions - 1}.
   *
   * @throws IllegalArgumentException if the count is below 1, or the key is null and needed
   */
  int partition(@Nullable String key, int numPartitions);
}

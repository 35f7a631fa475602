package dev.kpart.internal.assign;

import dev.kpart.internal.offsets.PartitionId;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The offsets still to be read on each partition; unknown for a group that was only described. */
record Lag(Map<PartitionId, Long> byPartition) {
  static final Lag UNKNOWN = new Lag(Map.of());

  @Nullable Long of(Collection<PartitionId> partitions) {
    return byPartition.isEmpty()
        ? null
        : partitions.stream().mapToLong(p -> byPartition.getOrDefault(p, 0L)).sum();
  }

  /** The lag of so many partitions, if they were the worst ones. */
  @Nullable Long ofWorst(int partitions) {
    return of(worstFirst().limit(partitions).toList());
  }

  Stream<PartitionId> worstFirst() {
    return byPartition.entrySet().stream()
        .sorted(
            Map.Entry.<PartitionId, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey);
  }
}

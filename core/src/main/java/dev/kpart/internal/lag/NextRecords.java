package dev.kpart.internal.lag;

import dev.kpart.internal.Prose;
import dev.kpart.internal.lag.LagReport.NextRecord;
import dev.kpart.internal.offsets.PartitionId;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The record that a group would read next on some partitions.
 *
 * @param onlyGaps the partitions whose lag is only markers, aborted records and gaps that
 *     compaction left
 * @param failures why each topic could not be read
 */
public record NextRecords(
    Map<PartitionId, NextRecord> records, Set<PartitionId> onlyGaps, Map<String, Prose> failures) {
  public static final NextRecords NONE = new NextRecords(Map.of(), Set.of(), Map.of());

  /** Returns how long before the last sample the next record was stamped, if that is known. */
  @Nullable Duration age(ObservedGroup group, ObservedPartition partition) {
    return of(partition)
        .map(NextRecord::time)
        .map(time -> Duration.ofMillis(group.now() - time.toEpochMilli()))
        .orElse(null);
  }

  public Optional<NextRecord> of(ObservedPartition partition) {
    return Optional.ofNullable(records.get(partition.id));
  }

  boolean isOnlyGaps(ObservedPartition partition) {
    return onlyGaps.contains(partition.id);
  }
}

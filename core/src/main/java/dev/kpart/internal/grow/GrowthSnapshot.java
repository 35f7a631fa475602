package dev.kpart.internal.grow;

import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.offsets.TopicOffsets;
import dev.kpart.internal.table.CommittedEnds;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;

/** One look at a topic that is to grow: its groups, and after them its offsets. */
public record GrowthSnapshot(List<ReadingGroup> groups, TopicOffsets offsets) {
  /** Returns where a group goes on reading in each partition. */
  public long[] firstUnread(ReadingGroup group) {
    return offsets.partitions().stream()
        .mapToLong(p -> offsets.firstUnread(p, group.positions()))
        .toArray();
  }

  /** A share group hands one key's records to any member, so it has no order to lose. */
  public List<ReadingGroup> orderedGroups() {
    return groups.stream().filter(group -> !group.isShareGroup()).toList();
  }

  /**
   * Returns the partitions on which a group is to start from the beginning: the empty ones, and
   * those that were added. Nothing records a topic's earlier count, so unless this run saw it, the
   * added ones are those above the group's last offset.
   */
  public List<Integer> missingOffsets(ReadingGroup group, OptionalInt earlierCount) {
    if (earlierCount.isEmpty()
        && (group.positions().isEmpty() || group.streamsWarning().isPresent())) {
      return List.of();
    }
    int firstAdded = firstAdded(group, earlierCount);
    return withoutOffset(group).stream().filter(p -> p >= firstAdded || isEmpty(p)).toList();
  }

  public int firstAdded(ReadingGroup group, OptionalInt earlierCount) {
    // A share group saves no offset on a partition until it has acknowledged a record there.
    return earlierCount.orElseGet(
        () ->
            group.isShareGroup()
                ? Integer.MAX_VALUE
                : 1 + Collections.max(group.positions().keySet()).partition());
  }

  /** Returns this look with empty partitions added, for when there is no time for another. */
  public GrowthSnapshot grownTo(int count) {
    return new GrowthSnapshot(
        groups,
        new TopicOffsets(
            offsets.topic(),
            Arrays.copyOf(offsets.starts(), count),
            new CommittedEnds(
                Arrays.copyOf(offsets.written(), count),
                Arrays.copyOf(offsets.committed(), count))));
  }

  public boolean isEmpty(int partition) {
    return offsets.starts()[partition] == offsets.written()[partition];
  }

  /** A running member may have skipped a partition's records already, and no offset recalls it. */
  public boolean canGiveWhileRunning(ReadingGroup group, List<Integer> partitions) {
    return !group.isShareGroup() && partitions.stream().allMatch(this::isEmpty);
  }

  List<Integer> withoutOffset(ReadingGroup group) {
    return offsets.partitions().stream()
        .filter(p -> !group.positions().containsKey(p))
        .map(PartitionId::partition)
        .toList();
  }
}

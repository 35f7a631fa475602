package dev.kpart.cluster.internal.lag;

import java.util.List;

/**
 * What was seen of one member's partitions.
 *
 * @param commits the samples at which any of their committed offsets had moved
 */
record ObservedMember(
    GroupMember member, List<ObservedPartition> partitions, List<Integer> commits) {
  static ObservedMember of(GroupMember member, List<ObservedPartition> partitions) {
    return new ObservedMember(
        member,
        partitions,
        partitions.stream().flatMap(p -> p.commits().stream()).distinct().sorted().toList());
  }
}

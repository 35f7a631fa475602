package dev.kpart.internal.lag;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.offsets.PartitionId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was seen of one group.
 *
 * @param all the partitions of every topic that it owns a part of or has committed on
 */
public record ObservedGroup(
    GroupSnapshot before,
    GroupSnapshot after,
    Map<PartitionId, GroupMember> owners,
    List<ObservedPartition> all) {
  /** Returns the groups that are in every sample, by name. A topic that dropped out is left out. */
  public static List<ObservedGroup> of(List<LagSample> samples) {
    LagSample last = samples.get(samples.size() - 1);
    List<ObservedGroup> groups = new ArrayList<>();
    new TreeMap<>(last.groups())
        .forEach(
            (name, after) -> {
              if (samples.stream().allMatch(sample -> sample.groups().containsKey(name))) {
                GroupSnapshot before = requireNonNull(samples.get(0).groups().get(name));
                groups.add(
                    new ObservedGroup(
                        before,
                        after,
                        after.owners(),
                        before.topics().stream()
                            .flatMap(topic -> Stream.ofNullable(last.topics().get(topic)))
                            .flatMap(topic -> topic.partitions().stream())
                            .map(id -> new ObservedPartition(id, name, samples))
                            .toList()));
              }
            });
    return groups;
  }

  public String name() {
    return after.group();
  }

  /** Returns the partitions on which more than a marker is unread. */
  public List<ObservedPartition> lagging() {
    return partitions().stream().filter(p -> p.lag() > ObservedPartition.HARMLESS_LAG).toList();
  }

  /** Returns the partitions on which records waited all along, and nothing was committed. */
  public List<ObservedPartition> waiting() {
    return partitions().stream().filter(ObservedPartition::isWaiting).toList();
  }

  /** Offsets outlive a subscription, so a topic counts only where the group may still read it. */
  public List<ObservedPartition> partitions() {
    if (owners.isEmpty() || rebalanced()) {
      return all;
    }
    Set<String> read = new HashSet<>(after.assignedTopics());
    all.stream().filter(p -> !p.commits().isEmpty()).forEach(p -> read.add(p.id.topic()));
    return all.stream().filter(p -> read.contains(p.id.topic())).toList();
  }

  public @Nullable GroupMember owner(ObservedPartition partition) {
    return owners.get(partition.id);
  }

  boolean rebalanced() {
    return !before.isSettled()
        || !after.isSettled()
        || !assignments(before).equals(assignments(after));
  }

  private static Map<String, Set<PartitionId>> assignments(GroupSnapshot group) {
    return group.members().stream()
        .filter(member -> !member.assignment().isEmpty())
        .collect(Collectors.toMap(GroupMember::id, GroupMember::assignment));
  }

  double seconds() {
    return all.isEmpty() ? 0 : all.get(0).seconds();
  }

  long lag() {
    return partitions().stream().mapToLong(ObservedPartition::lag).sum();
  }

  /** Every member, with or without partitions, in order of name. */
  List<ObservedMember> members() {
    Map<String, List<ObservedPartition>> owned =
        all.stream()
            .filter(p -> owner(p) != null)
            .collect(Collectors.groupingBy(p -> requireNonNull(owner(p)).id()));
    return after.members().stream()
        .map(member -> ObservedMember.of(member, owned.getOrDefault(member.id(), List.of())))
        .toList();
  }
}

package dev.kpart.cluster.internal.lag;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What was seen of one group.
 *
 * @param all the partitions of every topic that it owns a part of or has committed on
 */
record ObservedGroup(
    String name, Membership before, Membership after, List<ObservedPartition> all) {
  /** Offsets outlive a subscription, so a topic counts only where the group may still read it. */
  List<ObservedPartition> partitions() {
    if (after.owners().isEmpty() || rebalanced()) {
      return all;
    }
    Set<String> read = new HashSet<>(after.topics());
    all.stream().filter(p -> !p.commits().isEmpty()).forEach(p -> read.add(p.id.topic()));
    return all.stream().filter(p -> read.contains(p.id.topic())).toList();
  }

  @Nullable GroupMember owner(ObservedPartition partition) {
    return after.owners().get(partition.id);
  }

  boolean rebalanced() {
    return !before.settled() || !after.settled() || !before.owners().equals(after.owners());
  }

  double seconds() {
    return all.isEmpty() ? 0 : all.get(0).seconds();
  }

  long lag() {
    return partitions().stream().mapToLong(ObservedPartition::lag).sum();
  }

  /** Every member, with or without partitions, in order of name. */
  List<ObservedMember> members() {
    Map<GroupMember, List<ObservedPartition>> owned = new LinkedHashMap<>();
    after.members().forEach(member -> owned.put(member, new ArrayList<>()));
    for (ObservedPartition partition : all) {
      GroupMember owner = owner(partition);
      if (owner != null) {
        requireNonNull(owned.get(owner)).add(partition);
      }
    }
    return owned.entrySet().stream()
        .map(member -> ObservedMember.of(member.getKey(), member.getValue()))
        .toList();
  }
}

package dev.kpart.cluster.internal.assign;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.assign.AssignedMember;
import dev.kpart.internal.assign.Participant;
import dev.kpart.internal.assign.Protocol;
import dev.kpart.internal.offsets.PartitionId;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.assignor.MemberSubscription;
import org.apache.kafka.coordinator.group.api.assignor.PartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;

/** KIP-848: the broker computes a target in one epoch, and only what moves is revoked. */
final class ConsumerProtocol implements Protocol {
  private final PartitionAssignor assignor;

  ConsumerProtocol(PartitionAssignor assignor) {
    this.assignor = assignor;
  }

  @Override
  public Cost rebalance(Collection<AssignedMember> owners, Map<String, Integer> topics) {
    Snapshot group = new Snapshot(owners, topics);
    Map<String, MemberAssignment> target = assignor.assign(group, group).members();
    int revoked = 0;
    for (AssignedMember owner : owners) {
      Set<PartitionId> assignment = new HashSet<>();
      target
          .getOrDefault(owner.memberId, Map::of)
          .partitions()
          .forEach(
              (id, numbers) ->
                  numbers.forEach(n -> assignment.add(new PartitionId(group.name(id), n))));
      revoked += owner.take(assignment);
    }
    return new Cost(1, revoked);
  }

  private record Subscribed(
      Optional<String> rackId, Optional<String> instanceId, Set<Uuid> subscribedTopicIds)
      implements MemberSubscription {}

  /** The group as the broker shows it to an assignor. A topic's id is its place in the list. */
  private static final class Snapshot implements GroupSpec, SubscribedTopicDescriber {
    private final Map<String, Integer> topics;
    private final List<String> names;
    private final Map<String, Uuid> ids = new HashMap<>();
    private final Map<String, AssignedMember> owners = new TreeMap<>();
    private final Map<Set<String>, Set<Uuid>> subscriptions = new HashMap<>();
    private final Set<PartitionId> assigned = new HashSet<>();

    Snapshot(Collection<AssignedMember> members, Map<String, Integer> topics) {
      this.topics = topics;
      names = topics.keySet().stream().sorted().toList();
      names.forEach(name -> ids.put(name, new Uuid(1, ids.size())));
      for (AssignedMember owner : members) {
        owners.put(owner.memberId, owner);
        assigned.addAll(owner.owned);
        subscriptions.computeIfAbsent(
            owner.participant.topics(),
            all -> all.stream().map(ids::get).collect(Collectors.toSet()));
      }
    }

    String name(Uuid topic) {
      return names.get((int) topic.getLeastSignificantBits());
    }

    @Override
    public Collection<String> memberIds() {
      return owners.keySet();
    }

    @Override
    public SubscriptionType subscriptionType() {
      return subscriptions.size() == 1
          ? SubscriptionType.HOMOGENEOUS
          : SubscriptionType.HETEROGENEOUS;
    }

    @Override
    public boolean isPartitionAssigned(Uuid topic, int partition) {
      return assigned.contains(new PartitionId(name(topic), partition));
    }

    @Override
    public boolean isPartitionAssignable(Uuid topic, int partition) {
      return true;
    }

    @Override
    public MemberSubscription memberSubscription(String memberId) {
      Participant member = requireNonNull(owners.get(memberId)).participant;
      return new Subscribed(
          Optional.empty(),
          Optional.ofNullable(member.instanceId()),
          requireNonNull(subscriptions.get(member.topics())));
    }

    @Override
    public MemberAssignment memberAssignment(String memberId) {
      Map<Uuid, Set<Integer>> owned = new HashMap<>();
      for (PartitionId partition : requireNonNull(owners.get(memberId)).owned) {
        owned
            .computeIfAbsent(ids.get(partition.topic()), unused -> new HashSet<>())
            .add(partition.partition());
      }
      // The uniform assignor tests for this very wrapper class, and rejects Map.copyOf.
      Map<Uuid, Set<Integer>> wrapped = Collections.unmodifiableMap(owned);
      return () -> wrapped;
    }

    @Override
    public int numPartitions(Uuid topic) {
      return requireNonNull(topics.get(name(topic)));
    }

    @Override
    public Set<String> racksForPartition(Uuid topic, int partition) {
      return Set.of();
    }
  }
}

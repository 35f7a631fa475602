package dev.kpart.cluster.internal.assign;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.assign.AssignedMember;
import dev.kpart.internal.assign.Participant;
import dev.kpart.internal.assign.Protocol;
import dev.kpart.internal.offsets.PartitionId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.RebalanceProtocol;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/** The classic protocol, in which the group's leader runs the assignor. */
final class ClassicProtocol implements Protocol {
  private final Supplier<ConsumerPartitionAssignor> assignors;
  private final boolean cooperative;
  private int generation = 1;

  ClassicProtocol(Supplier<ConsumerPartitionAssignor> assignors) {
    this.assignors = assignors;
    cooperative = assignors.get().supportedProtocols().contains(RebalanceProtocol.COOPERATIVE);
  }

  @Override
  public Cost rebalance(Collection<AssignedMember> owners, Map<String, Integer> topics) {
    Cluster cluster = metadata(topics);
    if (!cooperative) {
      int owned = owners.stream().mapToInt(owner -> owner.owned.size()).sum();
      runGeneration(owners, cluster);
      return new Cost(1, owned);
    }
    // A partition that changes hands goes to nobody first, and its old owner asks for another
    // round.
    int rounds = 0;
    int paused = 0;
    int revoked;
    do {
      revoked = runGeneration(owners, cluster);
      paused += revoked;
      rounds++;
    } while (revoked > 0);
    return new Cost(rounds, paused);
  }

  private int runGeneration(Collection<AssignedMember> owners, Cluster cluster) {
    Map<String, Subscription> subscriptions = new HashMap<>();
    owners.forEach(owner -> subscriptions.put(owner.memberId, subscription(owner)));
    Map<String, Assignment> result =
        assignors.get().assign(cluster, new GroupSubscription(subscriptions)).groupAssignment();
    generation++;
    int revoked = 0;
    for (AssignedMember owner : owners) {
      revoked +=
          owner.take(
              requireNonNull(result.get(owner.memberId)).partitions().stream()
                  .map(p -> new PartitionId(p.topic(), p.partition()))
                  .collect(Collectors.toSet()));
    }
    return revoked;
  }

  // The sticky assignors learn a member's past only through onAssignment, which needs the metadata.
  @SuppressWarnings("removal")
  private Subscription subscription(AssignedMember owner) {
    Participant member = owner.participant;
    Optional<String> instanceId = Optional.ofNullable(member.instanceId());
    List<TopicPartition> owned =
        owner.owned.stream()
            .sorted()
            .map(p -> new TopicPartition(p.topic(), p.partition()))
            .toList();
    ConsumerPartitionAssignor own = assignors.get();
    own.onAssignment(
        new Assignment(owned),
        new ConsumerGroupMetadata("kpart", generation, owner.memberId, instanceId));
    Subscription subscription =
        new Subscription(
            new ArrayList<>(member.topics()),
            own.subscriptionUserData(member.topics()),
            cooperative ? owned : List.of(),
            generation,
            Optional.empty());
    subscription.setGroupInstanceId(instanceId);
    return subscription;
  }

  private static Cluster metadata(Map<String, Integer> topics) {
    Node broker = new Node(0, "offline", 0);
    Node[] replicas = {broker};
    List<PartitionInfo> partitions = new ArrayList<>();
    topics.forEach(
        (topic, count) -> {
          for (int partition = 0; partition < count; partition++) {
            partitions.add(new PartitionInfo(topic, partition, broker, replicas, replicas));
          }
        });
    return new Cluster("offline", List.of(broker), partitions, Set.of(), Set.of());
  }
}

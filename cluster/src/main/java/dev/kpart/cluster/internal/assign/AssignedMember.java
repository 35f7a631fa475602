package dev.kpart.cluster.internal.assign;

import java.util.Comparator;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** A participant's place in a group, from joining until it leaves or its session expires. */
final class AssignedMember {
  static final Comparator<TopicPartition> PARTITION_ORDER =
      Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

  final Participant participant;
  final String memberId;
  Set<TopicPartition> owned;
  boolean running = true;

  AssignedMember(Participant participant, String memberId, Set<TopicPartition> owned) {
    this.participant = participant;
    this.memberId = memberId;
    this.owned = owned;
  }

  /** Takes a new assignment, and returns how many partitions it had to give up. */
  int take(Set<TopicPartition> assignment) {
    int revoked = (int) owned.stream().filter(p -> !assignment.contains(p)).count();
    owned = assignment;
    return revoked;
  }
}

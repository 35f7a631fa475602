package dev.kpart.internal.assign;

import dev.kpart.internal.offsets.PartitionId;
import java.util.Set;

/** A participant's place in a group, from joining until it leaves or its session expires. */
public final class AssignedMember {

  public final Participant participant;
  public final String memberId;
  public Set<PartitionId> owned;
  boolean running = true;

  AssignedMember(Participant participant, String memberId, Set<PartitionId> owned) {
    this.participant = participant;
    this.memberId = memberId;
    this.owned = owned;
  }

  AssignedMember copy() {
    return new AssignedMember(participant, memberId, owned);
  }

  /** Takes a new assignment, and returns how many partitions it had to give up. */
  public int take(Set<PartitionId> assignment) {
    int revoked = (int) owned.stream().filter(p -> !assignment.contains(p)).count();
    owned = assignment;
    return revoked;
  }
}

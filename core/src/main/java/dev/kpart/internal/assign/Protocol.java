package dev.kpart.internal.assign;

import java.util.Collection;
import java.util.Map;

/** One group's way of settling on an assignment. It may remember earlier rebalances. */
public interface Protocol {
  /** The generations or epochs used, and the partitions revoked from running members. */
  record Cost(int rebalances, int paused) {
    static final Cost NONE = new Cost(0, 0);
  }

  /** Rebalances until the group is stable, and leaves each owner with what it then owns. */
  Cost rebalance(Collection<AssignedMember> owners, Map<String, Integer> topics);
}

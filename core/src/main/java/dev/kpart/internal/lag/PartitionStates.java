package dev.kpart.internal.lag;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.lag.LagReport.State;
import dev.kpart.internal.offsets.PartitionId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How each partition of a group is doing. */
final class PartitionStates {
  private final Map<PartitionId, State> states = new HashMap<>();

  PartitionStates(ObservedGroup group, List<Stall> stalls, NextRecords next) {
    for (ObservedPartition p : group.partitions()) {
      // Without an owner there are no rates to explain, but a partition can still be seen to keep
      // up.
      ObservedMember alone =
          ObservedMember.of(new GroupMember("", null, "", "", null, Set.of()), List.of(p));
      states.put(
          p.id, state(alone, p, next) == State.KEEPING_UP ? State.KEEPING_UP : State.CANNOT_TELL);
    }
    if (!group.rebalanced()) {
      for (ObservedMember member : group.members()) {
        member.partitions().forEach(p -> states.put(p.id, state(member, p, next)));
      }
    }
    stalls.forEach(stall -> states.put(stall.partition().id, state(stall)));
  }

  State of(ObservedPartition partition) {
    return requireNonNull(states.get(partition.id));
  }

  private static State state(ObservedMember member, ObservedPartition p, NextRecords next) {
    if (p.wentBack() || (p.isHeldByTransaction() && p.lag() > ObservedPartition.HARMLESS_LAG)) {
      return State.CANNOT_TELL;
    }
    if (p.lag() <= ObservedPartition.HARMLESS_LAG || next.isOnlyGaps(p)) {
      return State.KEEPING_UP;
    }
    if (member.hasStopped(p)) {
      return State.CANNOT_TELL;
    }
    return member.isBehind(p) ? State.BEHIND : State.KEEPING_UP;
  }

  private static State state(Stall stall) {
    return switch (stall.reason()) {
      case UNOWNED -> State.UNOWNED;
      case PASSED_OVER, MEMBER_SILENT, GROUP_SILENT -> State.STUCK;
      case AWAITING_TURN -> State.BEHIND;
      case OVERDUE, UNDECIDED -> State.CANNOT_TELL;
    };
  }
}

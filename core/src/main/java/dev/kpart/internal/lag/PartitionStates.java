package dev.kpart.internal.lag;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.lag.LagReport.State;
import dev.kpart.internal.offsets.PartitionId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How each partition of a group is doing. */
final class PartitionStates {
  private final Map<PartitionId, State> states = new HashMap<>();

  PartitionStates(ObservedGroup group, List<Fault> faults, List<Stall> stalls, NextRecords next) {
    for (ObservedPartition p : group.partitions()) {
      // Without an owner there are no rates to explain, but a partition can still be seen to keep
      // up.
      ObservedMember alone = ObservedMember.unnamed(List.of(p));
      states.put(
          p.id,
          state(group, alone, p, next) == State.KEEPING_UP ? State.KEEPING_UP : State.CANNOT_TELL);
    }
    if (!group.rebalanced()) {
      for (ObservedMember member : group.members()) {
        member.partitions().forEach(p -> states.put(p.id, state(group, member, p, next)));
      }
    }
    stalls.forEach(stall -> states.put(stall.partition().id, stall.reason().state));
    faults.forEach(fault -> fault.partitions().forEach(p -> states.put(p.id, fault.state())));
  }

  State of(ObservedPartition partition) {
    return requireNonNull(states.get(partition.id));
  }

  List<ObservedPartition> behind(List<ObservedPartition> among) {
    return among.stream().filter(p -> of(p) == State.BEHIND).toList();
  }

  private static State state(
      ObservedGroup group, ObservedMember member, ObservedPartition p, NextRecords next) {
    if (p.wentBack() || (p.isHeldByTransaction() && p.lags())) {
      return State.CANNOT_TELL;
    }
    if (!p.lags() || next.isOnlyGaps(p)) {
      return State.KEEPING_UP;
    }
    if (group.isPasted()) {
      return betweenSnapshots(p);
    }
    if (member.hasStopped(p)) {
      return State.CANNOT_TELL;
    }
    return member.isBehind(p) ? State.BEHIND : State.KEEPING_UP;
  }

  /**
   * If a consumer keeps up, its commit passes the earlier end. Its lag may then be higher than
   * before, by one commit interval's records, which are fewer than half of those that arrived.
   */
  private static State betweenSnapshots(ObservedPartition p) {
    if (p.commits().isEmpty()) {
      return State.CANNOT_TELL;
    }
    long growth = p.lag() - (p.first().end() - p.position(p.first()));
    if (p.lag() <= ObservedMember.SLACK_OFFSETS) {
      return State.KEEPING_UP;
    }
    if (!p.passedFirstEnd() || 2 * growth >= p.arrivals()) {
      return State.BEHIND;
    }
    return 5 * growth > p.arrivals() ? State.CANNOT_TELL : State.KEEPING_UP;
  }
}

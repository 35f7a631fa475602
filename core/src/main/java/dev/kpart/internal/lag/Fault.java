package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.MixedSubscriptions;
import dev.kpart.internal.lag.LagReport.Cause;
import dev.kpart.internal.lag.LagReport.State;
import dev.kpart.internal.offsets.PartitionId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A cause that shows without any rates. It is the whole explanation of its partitions.
 *
 * @param partitions those that get its state, and no other finding
 */
record Fault(Cause cause, State state, List<ObservedPartition> partitions, Finding finding) {
  /** How many partitions or members a sentence names. */
  static final int NAMED = 4;

  /** Returns a group's faults, the gravest first. */
  static List<Fault> of(ObservedGroup group, NextRecords next, KafkaTools tools) {
    return Stream.of(
            OffsetFaults.outOfRange(group, tools),
            OffsetFaults.expired(group, tools),
            mixedSubscriptions(group.sinceRebalance()),
            Loops.crashing(group, next, tools).or(() -> Loops.unstable(group, next, tools)))
        .flatMap(Optional::stream)
        .toList();
  }

  static Optional<Fault> mixedSubscriptions(ObservedGroup group) {
    MixedSubscriptions mixed = MixedSubscriptions.of(group.after()).orElse(null);
    if (mixed == null || group.rebalanced()) {
      return Optional.empty();
    }
    Set<PartitionId> misdealt = mixed.misdealt();
    Set<String> undealt = mixed.undealt();
    List<ObservedPartition> unread =
        group.partitions().stream()
            .filter(p -> p.commits().isEmpty())
            .filter(p -> misdealt.contains(p.id) || undealt.contains(p.id.topic()))
            .toList();
    if (unread.stream().noneMatch(p -> misdealt.contains(p.id) || p.isWaiting())) {
      return Optional.empty();
    }
    Finding finding =
        mixed.finding(
            true,
            unread.stream().map(p -> p.id).toList(),
            unread.stream().mapToLong(ObservedPartition::lag).sum());
    return Optional.of(new Fault(Cause.MIXED_SUBSCRIPTIONS, State.UNOWNED, unread, finding));
  }

  static String names(List<ObservedPartition> partitions) {
    return Words.list(partitions.stream().map(p -> p.id).toList(), NAMED);
  }

  /** Gives each of the first few a line of its own. */
  static <T> String lines(List<T> items, Function<T, String> line) {
    return items.stream()
        .limit(NAMED)
        .map(one -> "\n" + line.apply(one))
        .collect(Collectors.joining());
  }
}

package dev.kpart.internal.lag;

import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.offsets.PartitionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Who came and went while a group was watched. In a rolling restart only members that were there at
 * the start leave. In a loop their replacements leave too.
 */
final class Churn {
  /** Two deployments may follow each other, but not as closely as this. */
  private static final double BRIEF_SECONDS = 100;

  /** Three times the default of max.poll.interval.ms. */
  private static final double LONGEST_LIFE_SECONDS = 900;

  private static final int RESTARTS_UNDER_NEW_NAMES = 3;
  private static final int UNEXPLAINED_REBALANCES = 4;

  /**
   * The samples in which one member id was listed without a break.
   *
   * @param to the first sample without it, or the number of samples
   */
  record Stint(GroupMember member, int from, int to) {
    /** What a process keeps when it joins again. */
    String name() {
      return member.shown();
    }

    boolean precedes(Stint other) {
      return from < other.from && to <= other.to;
    }
  }

  private final List<GroupSnapshot> snapshots;
  private final List<Double> seconds;
  private final List<Stint> stints = new ArrayList<>();
  private final List<Stint> repeaters;
  private int rebalances;
  private int lastChange;

  Churn(List<GroupSnapshot> snapshots, List<Double> seconds) {
    this.snapshots = snapshots;
    this.seconds = seconds;
    Map<String, Integer> open = new HashMap<>();
    for (int i = 0; i < snapshots.size(); i++) {
      for (GroupMember member : snapshots.get(i).members()) {
        Integer known = open.get(member.id());
        if (known != null && stints.get(known).to == i) {
          stints.set(known, new Stint(member, stints.get(known).from, i + 1));
        } else {
          open.put(member.id(), stints.size());
          stints.add(new Stint(member, i, i + 1));
        }
      }
      boolean wasSettled = i == 0 || snapshots.get(i - 1).isSettled();
      boolean changed =
          !snapshots.get(i).isSettled()
              || !wasSettled
              || (i > 0 && !assignments(i).equals(assignments(i - 1)));
      rebalances += changed && wasSettled ? 1 : 0;
      lastChange = changed ? i : lastChange;
    }
    repeaters = findRepeaters();
  }

  /** At least so many: one may begin and end between two samples. */
  int rebalances() {
    return rebalances;
  }

  int lastChange() {
    return lastChange;
  }

  double quietSeconds() {
    return seconds.get(seconds.size() - 1) - seconds.get(lastChange);
  }

  /** A classic group shows no assignments or subscriptions during a rebalance. */
  boolean sawAssignments() {
    return snapshots.stream().anyMatch(group -> group.isSettled() && !group.owners().isEmpty());
  }

  boolean isLoop() {
    long moves = departures().size() + stints.stream().filter(stint -> stint.from > 0).count();
    // A cooperative assignor takes two rebalances for each member that comes or goes.
    long unexplained = rebalances - 2 * moves;
    return !repeaters.isEmpty()
        || unexplained >= Math.max(UNEXPLAINED_REBALANCES, seconds.get(seconds.size() - 1) / 60);
  }

  /** The stints of members that replaced another, left, and were replaced in turn. */
  List<Stint> repeaters() {
    return repeaters;
  }

  List<Stint> departures() {
    return stints.stream().filter(this::left).toList();
  }

  /** Those that left while they had the partition. */
  List<Stint> leftWith(PartitionId partition) {
    return stints.stream().filter(stint -> leftWith(stint, partition)).toList();
  }

  boolean leftWith(Stint stint, PartitionId partition) {
    return left(stint) && backwards(stint).limit(1).anyMatch(last -> owns(stint, partition, last));
  }

  /** The sample that is halfway through it in time. */
  int halfway(Stint stint) {
    double middle = seconds.get(stint.from) + life(stint) / 2;
    return IntStream.range(stint.from, stint.to)
        .filter(i -> seconds.get(i) <= middle)
        .max()
        .orElseThrow();
  }

  /** Those that had the partition, and gave it up without leaving. */
  List<Stint> handedOver(PartitionId partition) {
    return stints.stream()
        .filter(stint -> backwards(stint).limit(1).noneMatch(last -> owns(stint, partition, last)))
        .filter(stint -> lastHad(stint, partition).length > 0)
        .toList();
  }

  /** Returns for how long it was seen to have the partition, the last time that it had it. */
  double leastSecondsWith(Stint stint, PartitionId partition) {
    int[] had = lastHad(stint, partition);
    return seconds.get(had[0]) - seconds.get(had[had.length - 1]);
  }

  /** The same for one that left with it, counting the gaps between samples too. */
  double mostSecondsWith(Stint stint, PartitionId partition) {
    int[] had = lastHad(stint, partition);
    int first = had[had.length - 1];
    return first == 0 ? Double.POSITIVE_INFINITY : seconds.get(stint.to) - seconds.get(first - 1);
  }

  /** Returns for how long it stayed listed after its replacement had joined, as the dead do. */
  double secondsBesideSuccessor(Stint stint) {
    return stints.stream()
        .filter(other -> other.name().equals(stint.name()) && stint.precedes(other))
        .mapToDouble(other -> seconds.get(stint.to) - seconds.get(other.from))
        .max()
        .orElse(0);
  }

  /** On the newer protocols a consumer keeps its id until it is closed. */
  boolean cameBackWithItsId(Stint stint) {
    return stints.stream()
        .anyMatch(other -> other.from > stint.from && other.member.id().equals(stint.member.id()));
  }

  double life(Stint stint) {
    return seconds.get(stint.to) - seconds.get(stint.from);
  }

  private List<Stint> findRepeaters() {
    List<Stint> found = new ArrayList<>();
    for (List<Stint> named :
        stints.stream()
            .collect(Collectors.groupingBy(Stint::name, TreeMap::new, Collectors.toList()))
            .values()) {
      List<Stint> replaced = replaced(named, LONGEST_LIFE_SECONDS);
      if (!replaced(named, BRIEF_SECONDS).isEmpty()
          || replaced.size() > Math.max(1, named.stream().filter(stint -> !left(stint)).count())) {
        found.addAll(replaced);
      }
    }
    List<Stint> anonymous = replaced(stints, BRIEF_SECONDS);
    return found.isEmpty() && anonymous.size() >= RESTARTS_UNDER_NEW_NAMES ? anonymous : found;
  }

  private List<Stint> replaced(List<Stint> among, double longest) {
    return among.stream()
        .filter(
            stint ->
                left(stint)
                    && life(stint) <= longest
                    && among.stream()
                        .anyMatch(other -> other.precedes(stint) && other.to < stint.to)
                    && among.stream()
                        .anyMatch(other -> stint.precedes(other) && stint.to < other.to))
        .toList();
  }

  private boolean left(Stint stint) {
    return stint.to < snapshots.size();
  }

  /** The samples, latest first, of the last time that it had a partition. */
  private int[] lastHad(Stint stint, PartitionId partition) {
    return backwards(stint)
        .dropWhile(i -> !owns(stint, partition, i))
        .takeWhile(i -> owns(stint, partition, i))
        .toArray();
  }

  /** Its samples, latest first, but for those of a rebalance in which it shows no partitions. */
  private IntStream backwards(Stint stint) {
    return IntStream.iterate(stint.to - 1, i -> i >= stint.from, i -> i - 1)
        .filter(i -> snapshots.get(i).isSettled() || !assignment(stint, i).isEmpty());
  }

  private boolean owns(Stint stint, PartitionId partition, int sample) {
    return assignment(stint, sample).contains(partition);
  }

  private Set<PartitionId> assignment(Stint stint, int sample) {
    return snapshots.get(sample).members().stream()
        .filter(member -> member.id().equals(stint.member.id()))
        .findAny()
        .orElseThrow()
        .assignment();
  }

  private Map<String, Set<PartitionId>> assignments(int sample) {
    return snapshots.get(sample).members().stream()
        .collect(Collectors.toMap(GroupMember::id, GroupMember::assignment));
  }
}

package dev.kpart.internal.lag;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.lag.Stall.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a stuck partition from one whose consumer commits rarely. Kafka shows only commits, so a
 * partition is stuck only where other commits of the group show that one of its own was due.
 */
final class Stalls {
  /** Two commits have a whole commit interval between them. */
  static final int COMMITS_FOR_AN_INTERVAL = 2;

  /** A member with a backlog commits after each poll, and polls differ in length. */
  static final int COMMITS_OF_A_BUSY_MEMBER = 4;

  /** The default of max.poll.interval.ms. */
  private static final Duration OVERDUE = Duration.ofMinutes(5);

  /** Sinks that commit when they close a file seldom keep one open for over an hour. */
  private static final Duration ABANDONED = Duration.ofHours(2);

  private final ObservedGroup group;
  private final boolean rebalanced;
  private final Map<String, ObservedMember> members = new HashMap<>();

  /** The least that one commit covered, among those that show a member's interval. */
  private final Map<String, Long> smallestSteps = new HashMap<>();

  private Stalls(ObservedGroup group) {
    this.group = group;
    rebalanced = group.rebalanced();
    for (ObservedMember member : group.members()) {
      members.put(member.member().id(), member);
      member.partitions().stream()
          .filter(
              p ->
                  p.commits().size()
                      >= (p.passedFirstEnd() ? COMMITS_FOR_AN_INTERVAL : COMMITS_OF_A_BUSY_MEMBER))
          .flatMap(p -> p.commits().stream().map(p::step))
          .min(Comparator.naturalOrder())
          .ifPresent(step -> smallestSteps.put(member.member().id(), step));
    }
  }

  /** Returns them with the most lag first. */
  static List<Stall> of(ObservedGroup group, List<ObservedPartition> waiting, NextRecords next) {
    Stalls stalls = new Stalls(group);
    Set<String> committing =
        group.all().stream()
            .filter(p -> !p.commits().isEmpty() && group.owner(p) == null)
            .map(p -> p.id.topic())
            .collect(Collectors.toSet());
    List<Stall> found = new ArrayList<>();
    for (ObservedPartition partition : waiting) {
      if (next.isOnlyGaps(partition)) {
        continue;
      }
      GroupMember owner = group.owner(partition);
      Duration age = next.age(group, partition);
      // A consumer that assigns partitions to itself commits without being a member.
      boolean unowned = !stalls.rebalanced && !committing.contains(partition.id.topic());
      Reason reason;
      if (owner != null) {
        reason = stalls.reason(partition, owner, age);
      } else if (!group.hidesMembers()) {
        reason = unowned ? Reason.UNOWNED : stalls.undecided(age);
      } else {
        reason =
            !stalls.rebalanced && stalls.isOutpaced(partition)
                ? Reason.MEMBER_SILENT
                : stalls.undecided(age);
      }
      found.add(Stall.of(group, partition, reason, next));
    }
    found.sort(Comparator.comparingLong(stall -> -stall.partition().lag()));
    return found;
  }

  private Reason reason(ObservedPartition partition, GroupMember owner, @Nullable Duration age) {
    // Without a commit it may have started at the end, and had nothing to read.
    if (!partition.hasCommit() && !partition.grewInFirstHalf()) {
      return Reason.UNDECIDED;
    }
    if (rebalanced) {
      return undecided(age);
    }
    ObservedMember member = requireNonNull(members.get(owner.id()));
    if (!member.commits().isEmpty()) {
      List<ObservedPartition> moved =
          member.partitions().stream().filter(p -> !p.commits().isEmpty()).toList();
      if (moved.stream().noneMatch(ObservedPartition::readNewRecords)) {
        // A consumer works through all that it fetched from one partition before it turns to the
        // next.
        return moved.stream().allMatch(ObservedPartition::passedFirstEnd)
            ? undecided(age)
            : Reason.AWAITING_TURN;
      }
      return wasDue(partition, Stream.ofNullable(smallestSteps.get(owner.id())))
              || (group.isPasted()
                  && partition.first().end() - partition.position() > ObservedMember.SLACK_OFFSETS)
          ? Reason.PASSED_OVER
          : undecided(age);
    }
    if (wasDue(partition, smallestSteps.values().stream()) || isOutpaced(partition)) {
      return Reason.MEMBER_SILENT;
    }
    return group.seconds() > WatchLength.LONGEST_INTERVAL_SECONDS
            && age != null
            && age.compareTo(ABANDONED) > 0
        ? Reason.GROUP_SILENT
        : undecided(age);
  }

  /** Some consumers commit every so many records, which a quiet partition may not have had yet. */
  private static boolean wasDue(ObservedPartition partition, Stream<Long> steps) {
    return steps.anyMatch(step -> step < partition.lag());
  }

  /**
   * Two snapshots show no commit interval, but lag does: a member that keeps up is one interval's
   * records behind at most. So this compares how long the lag took to build up.
   */
  private boolean isOutpaced(ObservedPartition standing) {
    return group.isPasted()
        && standing.lag() > ObservedMember.SLACK_OFFSETS
        && group.partitions().stream()
            .filter(ObservedPartition::readNewRecords)
            .anyMatch(
                other -> {
                  double before = (double) (other.first().end() - other.position(other.first()));
                  // A few arrivals are no measure of time.
                  double windows =
                      standing.arrivals() < ObservedMember.SLACK_OFFSETS
                          ? 1
                          : (double) standing.lag() / standing.arrivals();
                  double waited = windows * other.arrivals();
                  return waited > 2 * (before + other.arrivals())
                      || waited > 10 * Math.max(before, (double) other.lag());
                });
  }

  private Reason undecided(@Nullable Duration age) {
    return (age != null && age.compareTo(OVERDUE) > 0)
            || (!rebalanced && group.seconds() > WatchLength.LONGEST_INTERVAL_SECONDS)
        ? Reason.OVERDUE
        : Reason.UNDECIDED;
  }
}

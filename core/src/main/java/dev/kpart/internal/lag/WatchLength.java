package dev.kpart.internal.lag;

import java.time.Duration;
import java.util.List;

/** How long a group must be watched before it can be judged. */
public final class WatchLength {
  /** Long enough for two commits at the clients' default interval of five seconds. */
  public static final Duration USUAL = Duration.ofSeconds(11);

  /** Enough for a commit of Kafka Connect, or two of Kafka Streams. */
  public static final Duration FOR_RARE_COMMITS = Duration.ofSeconds(70);

  /** Enough for three members in turn to die, each listed until its session ends after 45 s. */
  public static final Duration LONGEST = Duration.ofSeconds(140);

  /** Kafka Connect's commit interval, the longest of the usual ones, with some slack. */
  static final double LONGEST_INTERVAL_SECONDS = 65;

  /** Enough for a member whose polls are slow, and to tell a restart from a loop. */
  private static final double FOR_SLOW_POLLS_SECONDS = 30;

  private WatchLength() {}

  public static boolean isEnough(ObservedGroup seen) {
    double seconds = seen.seconds();
    Churn churn = seen.churn();
    if (seconds < USUAL.toSeconds()) {
      return false;
    }
    if (seen.rebalanced() && !churn.isLoop() && churn.quietSeconds() < FOR_SLOW_POLLS_SECONDS) {
      boolean mayKillOwners =
          seen.waiting().stream().anyMatch(p -> !churn.leftWith(p.id).isEmpty());
      return seconds >= (mayKillOwners ? LONGEST : FOR_RARE_COMMITS).toSeconds();
    }
    if (churn.isLoop()) {
      return seconds
          >= (Loops.isUnclear(seen) ? FOR_RARE_COMMITS.toSeconds() : FOR_SLOW_POLLS_SECONDS);
    }
    ObservedGroup group = seen.sinceRebalance();
    List<ObservedMember> unmeasured = unmeasured(group);
    return unmeasured.isEmpty()
        || group.seconds() >= FOR_RARE_COMMITS.toSeconds()
        || OffsetFaults.lost(group) > 0
        || Fault.mixedSubscriptions(group).isPresent()
        || (group.seconds() >= FOR_SLOW_POLLS_SECONDS
            && unmeasured.stream().allMatch(member -> member.commits().isEmpty())
            && group.members().stream()
                .anyMatch(member -> member.commits().size() >= Stalls.COMMITS_OF_A_BUSY_MEMBER));
  }

  /** Returns whether it has neither members nor lag at the start, so that no cause could show. */
  public static boolean isIdle(ObservedGroup group) {
    return !group.after().hasMembers() && group.isOneSnapshot() && group.lagging().isEmpty();
  }

  /** The members with records to read whose commit interval has not shown yet. */
  private static List<ObservedMember> unmeasured(ObservedGroup group) {
    return group.members().stream()
        .filter(member -> !member.showsItsInterval())
        .filter(
            member ->
                member.partitions().stream()
                    .anyMatch(
                        p ->
                            p.lags()
                                && (p.hasCommit() || p.arrivals() > 0)
                                && !p.isBetweenRareCommits()))
        .toList();
  }
}

package dev.kpart.internal.lag;

import java.time.Duration;
import java.util.List;

/** How long a group must be watched before its commits can be judged. */
public final class WatchLength {
  /** Long enough for two commits at the clients' default interval of five seconds. */
  public static final Duration USUAL = Duration.ofSeconds(11);

  /** Enough for a member whose polls are slow, where others show that commits are frequent. */
  public static final Duration FOR_SLOW_POLLS = Duration.ofSeconds(30);

  /** Enough for a commit of Kafka Connect, or two of Kafka Streams. */
  public static final Duration FOR_RARE_COMMITS = Duration.ofSeconds(70);

  private WatchLength() {}

  /** Returns whether every member with records to read has shown its commit interval. */
  public static boolean showsEveryInterval(ObservedGroup group) {
    return unmeasured(group).isEmpty();
  }

  /**
   * Returns whether the rest have committed nothing, while another member did so again and again.
   */
  public static boolean onlySilentOnesRemain(ObservedGroup group) {
    return group.members().stream()
            .anyMatch(member -> member.commits().size() >= Stalls.COMMITS_OF_A_BUSY_MEMBER)
        && unmeasured(group).stream().allMatch(member -> member.commits().isEmpty());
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
                            p.lag() > ObservedPartition.HARMLESS_LAG
                                && (p.hasCommit() || p.arrivals() > 0)))
        .toList();
  }
}

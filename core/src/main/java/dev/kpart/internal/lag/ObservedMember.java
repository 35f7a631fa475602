package dev.kpart.internal.lag;

import dev.kpart.internal.groups.GroupMember;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What was seen of one member's partitions.
 *
 * @param commits the samples at which any of their committed offsets had moved
 */
record ObservedMember(
    GroupMember member, List<ObservedPartition> partitions, List<Integer> commits) {
  /** A consumer that keeps up is at most this far behind when it commits, beyond its interval. */
  private static final double SLACK_SECONDS = 2;

  static final long SLACK_OFFSETS = 10;

  static ObservedMember of(GroupMember member, List<ObservedPartition> partitions) {
    return new ObservedMember(
        member,
        partitions,
        partitions.stream().flatMap(p -> p.commits().stream()).distinct().sorted().toList());
  }

  /** Takes partitions as if one member read them. */
  static ObservedMember unnamed(List<ObservedPartition> partitions) {
    return of(new GroupMember("", null, "", "", null, Set.of()), partitions);
  }

  long lag() {
    return partitions.stream().mapToLong(ObservedPartition::lag).sum();
  }

  double inRate() {
    return partitions.stream().mapToDouble(ObservedPartition::inRate).sum();
  }

  double outRate() {
    return partitions.stream().mapToDouble(this::outRate).sum();
  }

  /** From commit to commit where possible, so that the commit interval does not distort it. */
  double outRate(ObservedPartition p) {
    return showsItsInterval()
        ? p.outRate(p.sample(commits.get(0)), p.sample(lastCommit()))
        : p.outRate(p.first(), p.last());
  }

  /** One commit covers the work of half the observation at least. */
  double outRateAtMost() {
    return showsItsInterval() ? outRate() : 2 * outRate();
  }

  boolean showsItsInterval() {
    return commits.size() >= Stalls.COMMITS_FOR_AN_INTERVAL;
  }

  Set<String> topics() {
    return partitions.stream().map(p -> p.id.topic()).collect(Collectors.toSet());
  }

  /** Lag rises and falls with each commit, so only what is left just after one counts. */
  boolean isBehind(ObservedPartition p) {
    if (commits.isEmpty() || p.lag() <= SLACK_OFFSETS || p.isHeldByTransaction()) {
      return false;
    }
    if (!showsItsInterval()) {
      return !p.passedFirstEnd();
    }
    double slack = Math.max(SLACK_OFFSETS, p.inRate() * (SLACK_SECONDS + interval(p)));
    // Offsets behind an open transaction cannot be read yet.
    long unreadable = Math.max(0, p.last().end() - p.stableEnd());
    return commits.stream()
        .filter(sample -> sample >= Math.min(p.middle(), lastCommit()))
        .map(p::sample)
        .allMatch(sample -> sample.end() - p.position(sample) - unreadable > slack);
  }

  /**
   * Returns whether a partition stopped moving partway, for a reason that the rates cannot show.
   */
  boolean hasStopped(ObservedPartition p) {
    if (!p.stoodInSecondHalf()
        || p.isHeldByTransaction()
        || (!showsItsInterval() && p.isBetweenRareCommits())) {
      return false;
    }
    if (commits.isEmpty()) {
      return true;
    }
    // One early commit and a backlog is what a slow member with long polls shows.
    boolean memberStopped = lastCommit() <= p.middle() && (showsItsInterval() || !isBehind(p));
    boolean readsOthers =
        partitions.stream().anyMatch(other -> other.readNewRecords() && !other.stoodInSecondHalf());
    return memberStopped || (readsOthers && p.lag() > SLACK_OFFSETS);
  }

  private double interval(ObservedPartition p) {
    return (p.sample(lastCommit()).seconds() - p.sample(commits.get(0)).seconds())
        / (commits.size() - 1);
  }

  private int lastCommit() {
    return commits.get(commits.size() - 1);
  }
}

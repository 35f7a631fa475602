package dev.kpart.internal.lag;

import dev.kpart.internal.Words;
import dev.kpart.internal.lag.LagReport.Cause;
import dev.kpart.internal.lag.LagReport.State;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Members that leave again and again. Kafka does not say why, so the pattern has to. */
final class Loops {
  /** No usual max.poll.interval.ms or session.timeout.ms is this short. */
  private static final double AT_ONCE_SECONDS = 2.5;

  private Loops() {}

  /** One offset outlives several owners, and they seem to die of it. */
  static Optional<Fault> crashing(ObservedGroup group, NextRecords next, KafkaTools tools) {
    List<Stall> fatal = outliving(group, next, p -> killsItsOwners(group, p));
    if (fatal.isEmpty()) {
      return Optional.empty();
    }
    List<ObservedPartition> partitions = fatal.stream().map(Stall::partition).toList();
    List<Churn.Stint> owners =
        partitions.stream().flatMap(p -> group.churn().leftWith(p.id).stream()).distinct().toList();
    return Optional.of(
        new Fault(
            Cause.STUCK,
            State.STUCK,
            partitions,
            LagCode.STUCK.error(
                "Group %s is stuck on %s: no commit %s, in which %s left it in turn (%s) and the group had %s.%s"
                    .formatted(
                        group.shown(),
                        Fault.names(partitions),
                        group.span(),
                        Words.count(owners.size(), "owner"),
                        names(owners),
                        Words.count(group.churn().rebalances(), "rebalance"),
                        StallFindings.details(fatal)),
                "A record probably crashes each consumer that gets it, or holds it for longer than"
                    + " max.poll.interval.ms. It may be a later one of the same poll"
                    + (partitions.size() > 1 ? ", on any one of these partitions" : "")
                    + ", so find it in the members' logs. "
                    + StallFindings.remedy(group, fatal.get(0), tools))));
  }

  static Optional<Fault> unstable(ObservedGroup group, NextRecords next, KafkaTools tools) {
    Churn churn = group.churn();
    if (!churn.isLoop()) {
      return Optional.empty();
    }
    String message =
        "Group %s had %s %s."
            .formatted(group.shown(), Words.count(churn.rebalances(), "rebalance"), group.span());
    String fix =
        "No member kept leaving, so one asks for them: look in the members' logs for a subscription"
            + " that changes, a pattern whose topics come and go, or calls of enforceRebalance.";
    List<Churn.Stint> repeaters = churn.repeaters();
    if (!repeaters.isEmpty()) {
      Set<String> named = repeaters.stream().map(Churn.Stint::name).collect(Collectors.toSet());
      double[] lives = repeaters.stream().mapToDouble(churn::life).sorted().toArray();
      List<Churn.Stint> owners =
          repeaters.stream().filter(stint -> !held(group, stint).isEmpty()).toList();
      boolean silent =
          !owners.isEmpty() && owners.stream().allMatch(stint -> wasSilent(group, stint));
      message +=
          " "
              + Words.sentence(
                  "%s left %s, after about %s in the group each time%s"
                      .formatted(
                          names(repeaters),
                          Words.count(
                              churn.departures().stream()
                                  .filter(stint -> named.contains(stint.name()))
                                  .count(),
                              "time"),
                          Words.duration(Math.round(1000 * lives[lives.length / 2])),
                          silent ? ", and made no progress though records were waiting" : ""));
      fix =
          silent || repeaters.stream().allMatch(churn::cameBackWithItsId)
              ? "Its handler probably outlasts max.poll.interval.ms (in KafkaJS, sessionTimeout),"
                  + " which its log would say. Lower max.poll.records, or raise"
                  + " max.poll.interval.ms above its slowest poll. If the process restarts instead,"
                  + " find what ends it."
              : "Look at that process and host: restarts, a failing liveness probe, the memory"
                  + " limit, or pauses longer than its session timeout. Its log says if a poll"
                  + " outlasted max.poll.interval.ms. With a group.instance.id, a quick restart"
                  + " causes no rebalance.";
      List<Stall> frozen = outliving(group, next, p -> churn.leftWith(p.id).size() >= 2);
      if (!frozen.isEmpty()) {
        message += StallFindings.details(frozen);
        fix +=
            " If the log shows that one record fails each time, that is the cause. "
                + tools.setAside(group, frozen.get(0));
      }
    }
    return Optional.of(
        new Fault(
            Cause.UNSTABLE, State.CANNOT_TELL, List.of(), LagCode.UNSTABLE.error(message, fix)));
  }

  private static List<Stall> outliving(
      ObservedGroup group, NextRecords next, Predicate<ObservedPartition> test) {
    return group.waiting().stream()
        .filter(p -> !next.isOnlyGaps(p) && test.test(p))
        .sorted(Comparator.comparingLong(p -> -p.lag()))
        .map(p -> Stall.of(group, p, Stall.Reason.OUTLIVES_OWNERS, next))
        .toList();
  }

  private static boolean killsItsOwners(ObservedGroup group, ObservedPartition p) {
    Churn churn = group.churn();
    List<Churn.Stint> left = churn.leftWith(p.id);
    if (left.size() < 2
        || left.stream().allMatch(stint -> stint.from() == 0)
        || (churn.quietSeconds() >= WatchLength.USUAL.toSeconds() && !churn.isLoop())
        || churn.handedOver(p.id).stream()
            .anyMatch(stint -> churn.leastSecondsWith(stint, p.id) > AT_ONCE_SECONDS)) {
      return false;
    }
    long died = died(churn, p);
    return (died >= 2 && died > lasted(churn, p))
        || (churn.isLoop() && left.stream().filter(stint -> readOthers(group, stint)).count() >= 2);
  }

  /**
   * Returns whether an offset outlives its owners, and too few were seen well to say how they end.
   */
  static boolean isUnclear(ObservedGroup group) {
    Churn churn = group.churn();
    return group.waiting().stream()
        .anyMatch(
            p ->
                churn.leftWith(p.id).size() >= 2 && Math.max(died(churn, p), lasted(churn, p)) < 2);
  }

  private static long died(Churn churn, ObservedPartition p) {
    return churn.leftWith(p.id).stream()
        .filter(
            stint ->
                churn.mostSecondsWith(stint, p.id) < AT_ONCE_SECONDS
                    || churn.secondsBesideSuccessor(stint) > AT_ONCE_SECONDS)
        .count();
  }

  private static long lasted(Churn churn, ObservedPartition p) {
    return churn.leftWith(p.id).stream()
        .filter(
            stint ->
                churn.leastSecondsWith(stint, p.id) > AT_ONCE_SECONDS
                    && churn.secondsBesideSuccessor(stint) <= AT_ONCE_SECONDS)
        .count();
  }

  /** An owner that keeps up on its other partitions is neither slow nor busy with a backlog. */
  private static boolean readOthers(ObservedGroup group, Churn.Stint stint) {
    return held(group, stint).stream()
        .anyMatch(
            p ->
                p.commits().stream()
                    .anyMatch(
                        sample ->
                            sample > stint.from()
                                && sample < stint.to()
                                && p.sample(sample).committed() >= p.sample(stint.from()).end()));
  }

  private static List<ObservedPartition> held(ObservedGroup group, Churn.Stint stint) {
    return group.partitions().stream().filter(p -> group.churn().leftWith(stint, p.id)).toList();
  }

  /** Returns whether it left partitions with records waiting, on which it had got nowhere. */
  private static boolean wasSilent(ObservedGroup group, Churn.Stint stint) {
    List<ObservedPartition> held = held(group, stint);
    // At first, the owner before may still commit. And librdkafka commits the record in hand.
    int from = group.churn().halfway(stint);
    return held.stream().anyMatch(p -> p.sample(from).end() - p.position(p.sample(from)) > 0)
        && held.stream()
            .allMatch(p -> p.position(p.sample(stint.to() - 1)) - p.position(p.sample(from)) <= 1);
  }

  private static String names(List<Churn.Stint> stints) {
    return Words.list(stints.stream().map(Churn.Stint::name).distinct().toList(), Fault.NAMED);
  }
}

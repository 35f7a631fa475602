package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.lag.LagReport.State;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.report.ReadCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What an observation could not settle, and why. */
record LagNotes(ObservedGroup group, PartitionStates states, List<Stall> stalls) {
  private enum Doubt {
    NO_OFFSETS,
    NO_COMMIT_SEEN,
    REBALANCING,
    OFFSETS_WENT_BACK,
    SELF_ASSIGNED,
    OPEN_TRANSACTION
  }

  /** One finding for each reason that partitions could not be judged. */
  List<Finding> doubts() {
    Set<PartitionId> overdue =
        stalls.stream()
            .filter(stall -> stall.reason() == Stall.Reason.OVERDUE)
            .map(stall -> stall.partition().id)
            .collect(Collectors.toSet());
    Map<Doubt, List<PartitionId>> byReason =
        group.partitions().stream()
            .filter(
                p ->
                    states.of(p) == State.CANNOT_TELL
                        && (group.rebalanced() || !overdue.contains(p.id)))
            .collect(
                Collectors.groupingBy(
                    this::reason,
                    TreeMap::new,
                    Collectors.mapping(p -> p.id, Collectors.toList())));
    List<Finding> doubts = new ArrayList<>();
    byReason.forEach((reason, partitions) -> doubts.add(finding(reason, partitions)));
    if (group.rebalanced() && doubts.isEmpty()) {
      doubts.add(
          LagCode.REBALANCING.info(
              "The group keeps up, but it rebalanced too recently to tell a restart from a loop.",
              "Look again in a minute."));
    }
    if (!group.unseen().isEmpty()) {
      doubts.add(
          LagCode.OFFSETS_UNSEEN.info(
              "Some offsets of %s are not known, so its lag there is not counted."
                  .formatted(Words.list(group.unseen(), Fault.NAMED)),
              null));
    }
    return doubts;
  }

  /** The topics with lag on which the group has offsets, though no member reads them. */
  Optional<Finding> leftTopics() {
    Set<ObservedPartition> counted = new HashSet<>(group.partitions());
    List<String> left =
        group.all().stream()
            .filter(p -> !counted.contains(p) && p.hasCommit() && p.lags())
            .map(p -> p.id.topic())
            .distinct()
            .toList();
    return left.isEmpty()
        ? Optional.empty()
        : Optional.of(
            GroupCode.TOPICS_FROM_OFFSETS.warning(
                "The group also has offsets and lag on %s, which no member reads. That is not counted here, though other tools count it."
                    .formatted(Words.list(left, Fault.NAMED)),
                "Start the consumers that should read there. If the group has left for good, delete"
                    + " those offsets with kafka-consumer-groups --delete-offsets."));
  }

  static Finding keysUnread(String topic, Prose why) {
    return ReadCode.UNREADABLE
        .warning(
            Prose.of("%s So no key of %s is named, and a hot key would go unseen.", why, topic),
            null)
        .about(topic);
  }

  private Doubt reason(ObservedPartition p) {
    if (group.rebalanced()) {
      return Doubt.REBALANCING;
    }
    if (p.wentBack()) {
      return Doubt.OFFSETS_WENT_BACK;
    }
    if (p.isHeldByTransaction()) {
      return Doubt.OPEN_TRANSACTION;
    }
    if (!p.hasCommit()) {
      return Doubt.NO_OFFSETS;
    }
    return group.owner(p) == null && !group.hidesMembers() && !p.commits().isEmpty()
        ? Doubt.SELF_ASSIGNED
        : Doubt.NO_COMMIT_SEEN;
  }

  private Finding finding(Doubt reason, List<PartitionId> partitions) {
    String names = Words.list(partitions, Fault.NAMED);
    String standing =
        StallFindings.details(
            stalls.stream().filter(stall -> partitions.contains(stall.partition().id)).toList());
    return switch (reason) {
      case REBALANCING ->
          LagCode.REBALANCING.warning(
              "The group rebalanced while it was watched, so its rates say little about "
                  + names
                  + "."
                  + standing,
              "Run this again. If it keeps rebalancing, look for members that crash, or that take"
                  + " longer than max.poll.interval.ms over one poll.");
      case OFFSETS_WENT_BACK ->
          LagCode.OFFSETS_WENT_BACK.warning(
              "The committed offset went back on " + names + ".",
              "Run this again. If nobody reset the offsets, look for a second process that commits"
                  + " for this group.");
      case OPEN_TRANSACTION ->
          ReadCode.OPEN_TRANSACTION.warning(
              "The group has read up to a transaction that stayed open on "
                  + names
                  + ". A read_committed consumer cannot go further.",
              "Look at that producer, not at the consumers. 'kafka-transactions.sh find-hanging'"
                  + " shows one that never ends.");
      case NO_OFFSETS ->
          GroupCode.NO_OFFSETS.info(
              "The group has no committed offset on "
                  + names
                  + ", so all that is retained there counts as lag. It may have started at the end,"
                  + " or keep its offsets elsewhere.",
              null);
      case SELF_ASSIGNED ->
          LagCode.SELF_ASSIGNED.info(
              "The group is behind on "
                  + names
                  + ", where it commits without an owner. A job that assigns partitions to itself"
                  + " does not tell Kafka which process reads which.",
              null);
      case NO_COMMIT_SEEN ->
          LagCode.NO_COMMIT_SEEN.info(
              "Records are waiting on "
                  + names
                  + (group.isOneSnapshot()
                      ? ". One snapshot does not show whether they are being read."
                      : ", and too few commits were seen. A consumer that commits rarely looks"
                          + " like this, and so does one that is stuck.")
                  + standing,
              StallFindings.watchLonger(group));
    };
  }
}

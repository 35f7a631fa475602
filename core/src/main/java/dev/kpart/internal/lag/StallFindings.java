package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.lag.LagReport.NextRecord;
import dev.kpart.internal.lag.Stall.Reason;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sentences for partitions that do not move: one finding of each kind for a group. */
record StallFindings(ObservedGroup group, List<Stall> stalls, KafkaTools tools) {

  /** Partitions that are stuck, or that have no owner. */
  List<Finding> certain() {
    return Stream.of(
            finding(stall -> stall.reason().state == LagReport.State.STUCK, this::stuck),
            finding(stall -> stall.reason() == Reason.UNOWNED, this::unowned))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Partitions that have stood for suspiciously long. */
  Optional<Finding> suspected() {
    return finding(stall -> stall.reason() == Reason.OVERDUE, this::overdue);
  }

  private Optional<Finding> finding(Predicate<Stall> kind, Function<List<Stall>, Finding> wording) {
    List<Stall> some = stalls.stream().filter(kind).toList();
    return some.isEmpty() ? Optional.empty() : Optional.of(wording.apply(some));
  }

  private Finding stuck(List<Stall> some) {
    Set<Reason> reasons = some.stream().map(Stall::reason).collect(Collectors.toSet());
    String evidence =
        reasons.contains(Reason.GROUP_SILENT)
            ? "and the next record has waited for hours"
            : "while the group went on committing others";
    String where =
        reasons.equals(Set.of(Reason.PASSED_OVER))
            ? "The member reads its other partitions, so it has paused this one or retries a"
                + " record. Look in its log for this offset, or a later one of the same poll."
            : "The record at fault can be any that the member was given after its last commit, so"
                + " find it in the member's log or thread dump. The member may also have died,"
                + " commit more rarely than the rest, or be so slow that no poll ended "
                + group.span()
                + ".";
    return LagCode.STUCK.error(
        "Group %s is stuck on %s: no commit %s, %s.%s"
            .formatted(group.shown(), names(some), group.span(), evidence, details(some)),
        where + " " + remedy(group, some.get(0), tools));
  }

  static String remedy(ObservedGroup group, Stall stall, KafkaTools tools) {
    return "Mend the handler, or set the record aside; more consumers or partitions will not help. "
        + tools.setAside(group, stall);
  }

  private Finding unowned(List<Stall> some) {
    if (group.after().members().isEmpty()) {
      return LagCode.NO_CONSUMER.warning(
          "Group %s has no members, and a lag of %s on %s.%s"
              .formatted(
                  group.shown(),
                  lag(some),
                  names(some),
                  group.isOneSnapshot() ? "" : " It made no commit " + group.span() + "."),
          "Start its consumers, or delete the group if it is no longer used. A job that assigns"
              + " partitions to itself, as in Flink, is never a member, and may only be between two"
              + " commits. A member that outlasts max.poll.interval.ms is out until its next"
              + " poll.");
    }
    return GroupCode.UNOWNED_PARTITIONS.error(
        "No member of group %s owns %s, where the lag is %s."
            .formatted(group.shown(), names(some), lag(some)),
        "Consumers notice new partitions when they refresh their metadata, by default within 5"
            + " minutes. If it lasts longer, restart a member and check the assignor.");
  }

  private Finding overdue(List<Stall> some) {
    return LagCode.MAYBE_STUCK.warning(
        "Group %s made no commit %s on %s, where a lag of %s has waited for longer than consumers usually take. It is stuck, or it commits rarely.%s"
            .formatted(group.shown(), group.span(), names(some), lag(some), details(some)),
        Prose.of(
            "Look in the member's log or thread dump for this offset. %s", watchLonger(group)));
  }

  private static String lag(List<Stall> some) {
    return Words.number(some.stream().mapToLong(stall -> stall.partition().lag()).sum());
  }

  static String details(List<Stall> some) {
    return Fault.lines(some, StallFindings::detail);
  }

  private static String detail(Stall stall) {
    ObservedPartition partition = stall.partition();
    long committed = partition.last().committed();
    String where =
        !partition.hasCommit()
            ? "has no commit"
            : "stands at offset "
                + committed
                + (committed < partition.position() ? ", which has been deleted" : "");
    String line =
        "%s %s, %s behind%s."
            .formatted(
                partition.id,
                where,
                Words.number(partition.lag()),
                stall.owner() == null ? "" : ", with " + stall.owner().shown());
    NextRecord next = stall.next();
    if (next == null) {
      return line;
    }
    return line
        + " %s has %s and %s%s."
            .formatted(
                next.offset() == committed
                    ? "That record"
                    : "The first record left, at offset " + next.offset() + ",",
                next.key() == null ? "no key" : "the key " + next.key().quoted(),
                Words.bytes(next.bytes()),
                stall.age() == null || stall.age().isNegative()
                    ? ""
                    : ", and is " + Words.duration(stall.age().toMillis()) + " old");
  }

  private static String names(List<Stall> some) {
    return Fault.names(some.stream().map(Stall::partition).toList());
  }

  static Prose watchLonger(ObservedGroup group) {
    if (group.isPasted()) {
      return Prose.of(
          "Describe the group again two minutes later, and give both outputs with %s.",
          Flag.OBSERVE.to("2m"));
    }
    return Prose.of(
        "Watch for two of its commit intervals:\n  %s",
        NextStep.run("lag")
            .with(Flag.GROUP, group.name())
            .with(Flag.OBSERVE, Math.min(60, Math.max(2, Math.round(group.seconds() / 15))) + "m"));
  }
}

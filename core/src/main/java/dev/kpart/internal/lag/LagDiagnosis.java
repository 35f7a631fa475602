package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.lag.LagReport.Cause;
import dev.kpart.internal.lag.LagReport.State;
import dev.kpart.internal.offsets.PartitionId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges what was seen of one group. The same samples and the same time give the same report. */
public final class LagDiagnosis {
  private final ObservedGroup group;
  private final NextRecords next;
  private final List<Stall> stalls;
  private final PartitionStates states;

  /** Takes the next records of the lagging partitions, and the time in milliseconds. */
  public LagDiagnosis(ObservedGroup group, NextRecords next, long now) {
    this.group = group;
    this.next = next;
    stalls = Stalls.of(group, group.waiting(), next, now);
    states = new PartitionStates(group, stalls, next);
  }

  /**
   * Returns what a routine check says of some waiting partitions: those that are stuck or unowned.
   */
  public static List<Finding> stalled(
      ObservedGroup group, List<ObservedPartition> waiting, NextRecords next, long now) {
    StallFindings findings = new StallFindings(group, Stalls.of(group, waiting, next, now));
    return Stream.concat(findings.certain().stream(), findings.suspected().stream()).toList();
  }

  /** Returns the partitions whose backlog the report needs. */
  public List<ObservedPartition> behind() {
    return group.partitions().stream().filter(p -> states.of(p) == State.BEHIND).toList();
  }

  public LagReport report(Backlog backlog, List<Finding> notes) {
    List<Bottleneck> bottlenecks = new Bottlenecks(group, states, backlog).find();
    LagNotes doubts = new LagNotes(group, states, stalls);
    Cause cause = cause(bottlenecks);
    List<Finding> findings = new ArrayList<>(new StallFindings(group, stalls).certain());
    bottlenecks.forEach(one -> findings.add(one.finding(group).about(group.name())));
    new StallFindings(group, stalls).suspected().ifPresent(findings::add);
    doubts.doubts().forEach(doubt -> findings.add(doubt.about(group.name())));
    doubts.leftTopics().ifPresent(findings::add);
    findings.addAll(notes);
    backlog.failures().forEach((topic, why) -> findings.add(LagNotes.keysUnread(topic, why)));
    List<LagReport.Partition> partitions = partitions();
    return new LagReport(
        group.name(),
        Words.of(group.after().kind()),
        rounded(group.seconds()),
        cause,
        summary(cause, !bottlenecks.isEmpty()),
        group.lag(),
        rounded(partitions.stream().mapToDouble(LagReport.Partition::inRate).sum()),
        rounded(partitions.stream().mapToDouble(LagReport.Partition::outRate).sum()),
        partitions,
        group.members().stream()
            .map(LagDiagnosis::member)
            .sorted(Comparator.comparingLong(member -> -member.lag()))
            .toList(),
        bottlenecks.stream()
            .flatMap(
                found ->
                    found instanceof Bottleneck.HotKeys hot ? hot.keys().stream() : Stream.empty())
            .toList(),
        findings);
  }

  /** What never mends itself comes first, and "none" needs every partition to have been judged. */
  private Cause cause(List<Bottleneck> bottlenecks) {
    Set<State> seen = group.partitions().stream().map(states::of).collect(Collectors.toSet());
    if (seen.contains(State.STUCK)) {
      return Cause.STUCK;
    }
    if (seen.contains(State.UNOWNED)) {
      return Cause.NO_CONSUMER;
    }
    boolean doubtful =
        seen.contains(State.CANNOT_TELL)
            || bottlenecks.stream().anyMatch(one -> one.cause() == Cause.CANNOT_TELL);
    return bottlenecks.stream()
        .map(Bottleneck::cause)
        .filter(cause -> cause != Cause.NONE)
        .findFirst()
        .orElse(doubtful ? Cause.CANNOT_TELL : Cause.NONE);
  }

  private static String summary(Cause cause, boolean behind) {
    return switch (cause) {
      case NONE -> behind ? "The group is catching up." : "The group keeps up.";
      case HOT_KEY -> "A hot key holds the group back.";
      case SLOW_MEMBER -> "A slow member holds the group back.";
      case STUCK -> "The group is stuck at an offset.";
      case NO_CONSUMER -> "Records are waiting that no member reads.";
      case UNEVEN_ASSIGNMENT -> "Some members are sent far more than others.";
      case TOO_FEW_CONSUMERS -> "The members are too few for the load.";
      case CANNOT_TELL -> "This observation cannot tell whether, or why, the group is behind.";
    };
  }

  private List<LagReport.Partition> partitions() {
    Map<PartitionId, Double> outRates = new HashMap<>();
    group
        .members()
        .forEach(member -> member.partitions().forEach(p -> outRates.put(p.id, member.outRate(p))));
    List<LagReport.Partition> partitions = new ArrayList<>();
    for (ObservedPartition p : group.partitions()) {
      GroupMember owner = group.owner(p);
      partitions.add(
          new LagReport.Partition(
              p.id.topic(),
              p.id.partition(),
              states.of(p),
              owner == null ? null : owner.clientId(),
              owner == null ? null : owner.id(),
              p.hasCommit() ? p.last().committed() : null,
              p.lag(),
              rounded(p.inRate()),
              rounded(outRates.getOrDefault(p.id, p.outRate(p.first(), p.last()))),
              states.of(p) == State.KEEPING_UP ? null : next.of(p).orElse(null)));
    }
    partitions.sort(Comparator.comparingLong(partition -> -partition.lag()));
    return partitions;
  }

  private static LagReport.Member member(ObservedMember seen) {
    GroupMember member = seen.member();
    return new LagReport.Member(
        member.clientId(),
        member.id(),
        member.host(),
        seen.partitions().size(),
        seen.lag(),
        rounded(seen.inRate()),
        rounded(seen.outRate()),
        seen.commits().size());
  }

  private static double rounded(double value) {
    return Math.round(value * 100) / 100.0;
  }
}

package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.lag.Bottlenecks.Bottleneck;
import dev.kpart.internal.lag.LagReport.Cause;
import dev.kpart.internal.lag.LagReport.State;
import dev.kpart.internal.offsets.PartitionId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges what was seen of one group. The same samples and records give the same report. */
public final class LagDiagnosis {
  private final ObservedGroup whole;

  /** Rates and stalls mean little across a rebalance, so these are of the time after it. */
  private final ObservedGroup group;

  private final NextRecords next;
  private final KafkaTools tools;
  private final List<Fault> faults;
  private final List<Stall> stalls;
  private final PartitionStates states;
  private final Map<PartitionId, Double> outRates = new HashMap<>();

  /** Takes the next records of the lagging partitions. */
  public LagDiagnosis(ObservedGroup seen, NextRecords next, KafkaTools tools) {
    this.next = next;
    this.tools = tools;
    whole = seen;
    group = seen.sinceRebalance();
    faults = Fault.of(whole, next, tools);
    Set<PartitionId> explained =
        faults.stream()
            .flatMap(fault -> fault.partitions().stream())
            .map(p -> p.id)
            .collect(Collectors.toSet());
    stalls =
        Stalls.of(
            group, group.waiting().stream().filter(p -> !explained.contains(p.id)).toList(), next);
    states = new PartitionStates(group, faults, stalls, next);
    group.partitions().forEach(p -> outRates.put(p.id, p.outRate(p.first(), p.last())));
    if (!group.rebalanced()) {
      group
          .members()
          .forEach(
              member -> member.partitions().forEach(p -> outRates.put(p.id, member.outRate(p))));
    }
  }

  /** Judges a tool's output, which shows no records. */
  public static LagReport ofPasted(ObservedGroup group) {
    return new LagDiagnosis(group, NextRecords.NONE, new KafkaTools("BROKER"))
        .report(Backlog.NONE, List.of());
  }

  /** Returns the partitions whose backlog the report needs. */
  public List<ObservedPartition> behind() {
    return states.behind(group.partitions());
  }

  /** Returns the partitions whose retention it needs. */
  public List<ObservedPartition> notKeepingUp() {
    return group.lagging().stream()
        .filter(p -> p.hasCommit() && states.of(p) != State.KEEPING_UP)
        .toList();
  }

  public LagReport report(Backlog backlog, List<Finding> notes) {
    List<Bottleneck> bottlenecks = new Bottlenecks(group, states, backlog).find();
    StallFindings standing = new StallFindings(group, stalls, tools);
    LagNotes doubts = new LagNotes(group, states, stalls);
    Optional<Retention.Deadline> deadline = deadline(backlog);
    List<Finding> own = new ArrayList<>();
    faults.forEach(fault -> own.add(fault.finding()));
    own.addAll(standing.certain());
    bottlenecks.forEach(one -> own.add(one.finding()));
    deadline.ifPresent(first -> own.add(Retention.warning(group, first)));
    // In a loop every partition is in doubt, for the one reason that has been given.
    if (faults.isEmpty() || !group.rebalanced()) {
      standing.suspected().ifPresent(own::add);
      own.addAll(doubts.doubts());
    }
    List<Finding> findings = new ArrayList<>();
    own.forEach(finding -> findings.add(finding.about(group.name())));
    doubts.leftTopics().ifPresent(findings::add);
    findings.addAll(notes);
    backlog.failures().forEach((topic, why) -> findings.add(LagNotes.keysUnread(topic, why)));
    Cause cause = cause(bottlenecks);
    List<LagReport.Partition> partitions = partitions();
    return new LagReport(
        group.name(),
        group.isPasted() ? null : Words.of(group.after().kind()),
        timed(whole.seconds()),
        cause,
        cause == Cause.NONE && !bottlenecks.isEmpty() ? "The group is catching up." : cause.summary,
        group.lag(),
        secondsBehind(partitions),
        OffsetFaults.lost(whole),
        deadline
            .map(first -> Instant.ofEpochSecond(group.now() / 1000 + Math.round(first.seconds())))
            .orElse(null),
        whole.churn().rebalances(),
        timed(group.inRate()),
        timed(group.partitions().stream().mapToDouble(this::outRate).sum()),
        partitions,
        group.members().stream()
            .map(this::member)
            .sorted(Comparator.comparingLong(member -> -member.lag()))
            .toList(),
        bottlenecks.stream().flatMap(found -> found.hotKeys().stream()).toList(),
        findings);
  }

  /** What never mends itself comes first, and "none" needs every partition to have been judged. */
  private Cause cause(List<Bottleneck> bottlenecks) {
    if (!faults.isEmpty()) {
      return faults.get(0).cause();
    }
    Set<State> seen = group.partitions().stream().map(states::of).collect(Collectors.toSet());
    if (seen.contains(State.STUCK)) {
      return Cause.STUCK;
    }
    if (seen.contains(State.UNOWNED)) {
      return Cause.NO_CONSUMER;
    }
    boolean doubtful =
        seen.contains(State.CANNOT_TELL) || group.rebalanced() || !group.unseen().isEmpty();
    return bottlenecks.stream()
        .map(Bottleneck::cause)
        .filter(cause -> cause != Cause.NONE)
        .findFirst()
        .orElse(doubtful ? Cause.CANNOT_TELL : Cause.NONE);
  }

  private Optional<Retention.Deadline> deadline(Backlog backlog) {
    List<Retention.Deadline> deadlines = new ArrayList<>();
    for (ObservedPartition p : notKeepingUp()) {
      Retention retention = backlog.retention().get(p.id.topic());
      Long age = secondsBehind(p);
      if (retention != null && OffsetFaults.lost(group, p) == 0) {
        retention
            .deadline(
                p, age == null ? 0 : (double) age, outRate(p), states.of(p) != State.CANNOT_TELL)
            .ifPresent(deadlines::add);
      }
    }
    return deadlines.stream().min(Comparator.comparingDouble(Retention.Deadline::seconds));
  }

  private @Nullable Long secondsBehind(ObservedPartition p) {
    if (p.isPastEnd()) {
      return null;
    }
    if (!p.lags() || next.isOnlyGaps(p)) {
      return 0L;
    }
    Duration age = next.age(group, p);
    return age == null ? null : Math.max(0, age.toSeconds());
  }

  /** A zero is no answer while some partition's age is unknown. */
  private static @Nullable Long secondsBehind(List<LagReport.Partition> partitions) {
    long most =
        partitions.stream()
            .flatMap(p -> Stream.ofNullable(p.secondsBehind()))
            .reduce(0L, Math::max);
    return most == 0 && partitions.stream().anyMatch(p -> p.secondsBehind() == null) ? null : most;
  }

  private List<LagReport.Partition> partitions() {
    Map<PartitionId, Long> lost =
        whole.partitions().stream()
            .collect(Collectors.toMap(p -> p.id, p -> OffsetFaults.lost(whole, p)));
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
              secondsBehind(p),
              lost.getOrDefault(p.id, 0L),
              timed(p.inRate()),
              timed(outRate(p)),
              states.of(p) == State.KEEPING_UP ? null : next.of(p).orElse(null)));
    }
    partitions.sort(Comparator.comparingLong(partition -> -partition.lag()));
    return partitions;
  }

  private LagReport.Member member(ObservedMember seen) {
    GroupMember member = seen.member();
    return new LagReport.Member(
        member.clientId(),
        member.id(),
        member.host(),
        seen.partitions().size(),
        seen.lag(),
        timed(seen.inRate()),
        timed(seen.outRate()),
        seen.commits().size());
  }

  private double outRate(ObservedPartition p) {
    return outRates.getOrDefault(p.id, 0.0);
  }

  private @Nullable Double timed(double value) {
    return group.isTimed() ? Math.round(value * 100) / 100.0 : null;
  }
}

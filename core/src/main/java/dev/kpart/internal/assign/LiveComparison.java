package dev.kpart.internal.assign;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.groups.MixedSubscriptions;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.plan.AssignReport;
import dev.kpart.plan.AssignReport.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Sets a live group's real assignment beside what other assignors would make of it. */
public final class LiveComparison {
  private final LiveGroup group;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();

  private LiveComparison(LiveGroup group) {
    this.group = group;
  }

  /** A list with members replaces the group's own, and keeps only its topics and lag. */
  public static AssignReport of(
      LiveGroup group,
      MemberList memberList,
      Set<Assignor> chosen,
      String scenario,
      Function<Assignor, Protocol> protocols) {
    Limits.checkTopics(group.topics());
    List<AssignedMember> owners = group.owners(memberList.isStatic());
    List<Participant> members =
        memberList.isEmpty()
            ? owners.stream().map(owner -> owner.participant).toList()
            : memberList.participants(group.topics().keySet(), Set.of());
    Comparison comparison =
        new Comparison(group.topics(), members, group.lag(), scenario, protocols);
    LiveComparison live = new LiveComparison(group);
    if (memberList.isEmpty()) {
      live.withRealMembers(comparison, owners, chosen);
    } else {
      live.withOtherMembers(comparison, chosen);
    }
    if (group.topics().size() > 1 && !group.formerTopics().isEmpty()) {
      live.findings.add(
          0,
          GroupCode.TOPICS_FROM_OFFSETS.warning(
              "No member reads "
                  + Words.list(group.formerTopics(), 5)
                  + " now. Every topic on which the group has offsets is counted, even one that it"
                  + " has left.",
              Prose.of(
                  "To choose the topics, %s in place of %s.",
                  Flag.TOPICS.after("give"), Flag.GROUP)));
    }
    live.findings.addAll(group.notes());
    if (group.uncommitted() > 0) {
      live.findings.add(
          GroupCode.NO_OFFSETS.info(
              Words.count(group.uncommitted(), "partition", "has", "have")
                  + " no committed offset; all that is retained there counts as lag.",
              null));
    }
    return comparison.report(group.summary(), live.outcomes, live.findings);
  }

  private void withOtherMembers(Comparison comparison, Set<Assignor> chosen) {
    outcomes.addAll(comparison.simulate(chosen, null));
    String inUse = group.summary().assignor();
    Outcome now =
        outcomes.stream()
            .filter(outcome -> outcome.assignor().equals(inUse))
            .findFirst()
            .orElse(outcomes.get(0));
    findings.addAll(comparison.advice(outcomes, now));
  }

  private void withRealMembers(
      Comparison comparison, List<AssignedMember> owners, Set<Assignor> chosen) {
    Assignor inUse = group.assignor();
    String name = Objects.requireNonNullElse(group.summary().assignor(), "unknown");
    Outcome real =
        new Shares(inUse, true, owners, group.topics(), group.lag())
            .outcome(name, List.of(), List.of());
    Optional<Finding> doubt =
        mixedSubscriptions()
            .or(() -> unowned(owners))
            .or(() -> inUse == null ? streams(name) : otherLoads(inUse, real, comparison, owners));
    if (doubt.isPresent()) {
      outcomes.add(real);
      findings.add(doubt.get());
      return;
    }
    outcomes.add(inUse == null ? real : comparison.resume(inUse, owners));
    outcomes.addAll(comparison.simulate(chosen, inUse));
    findings.addAll(comparison.advice(outcomes, outcomes.get(0)));
    if (inUse == null) {
      findings.add(
          AssignCode.CUSTOM_ASSIGNOR.info(
              "Kafka does not ship the assignor "
                  + Key.of(name).quoted()
                  + ", so it is not simulated and none is recommended in its place.",
              null));
    }
    if (!group.usesSubscriptions() && (group.topics().size() > 1 || real.idle() > 0)) {
      findings.add(
          AssignCode.ASSUMED_SUBSCRIPTIONS.info(
              Prose.of(
                  "The members' own subscriptions could not be used. All are taken to want %s; %s"
                      + " says otherwise.",
                  Words.list(List.copyOf(group.topics().keySet()), 5), Flag.MEMBER),
              null));
    }
  }

  private Optional<Finding> mixedSubscriptions() {
    return MixedSubscriptions.of(group.snapshot())
        .filter(mixed -> !mixed.misdealt().isEmpty())
        .map(
            mixed -> {
              Map<PartitionId, Long> unread = new TreeMap<>(group.lag().byPartition());
              Set<PartitionId> read = group.snapshot().owners().keySet();
              read.removeAll(mixed.misdealt());
              unread.keySet().removeAll(read);
              return mixed.finding(
                  false,
                  List.copyOf(unread.keySet()),
                  unread.values().stream().mapToLong(lag -> lag).sum());
            });
  }

  private Optional<Finding> unowned(List<AssignedMember> owners) {
    Set<PartitionId> unowned = new TreeSet<>(group.lag().byPartition().keySet());
    owners.forEach(owner -> unowned.removeAll(owner.owned));
    return unowned.isEmpty()
        ? Optional.empty()
        : Optional.of(
            GroupCode.UNOWNED_PARTITIONS.warning(
                "No member owns "
                    + Words.list(List.copyOf(unowned), 5)
                    + ", so nothing is simulated. Consumers notice new partitions only when they"
                    + " refresh their metadata, by default within 5 minutes.",
                Prose.of(
                    "Try again then, or %s to simulate the group.",
                    Flag.CONSUMERS.add(owners.size()))));
  }

  private static Optional<Finding> streams(String assignor) {
    return assignor.equals("stream")
        ? Optional.of(
            AssignCode.KAFKA_STREAMS.info(
                "This is a Kafka Streams application. It assigns tasks itself and cannot use"
                    + " another assignor, and a member without partitions may hold standby tasks.",
                null))
        : Optional.empty();
  }

  /** Equal subscriptions fix the loads, so other loads disprove them. */
  private Optional<Finding> otherLoads(
      Assignor inUse, Outcome real, Comparison comparison, List<AssignedMember> owners) {
    if (!Shares.subscribeAlike(owners.stream().map(owner -> owner.participant).toList())
        || loads(real, inUse).equals(loads(comparison.simulate(inUse), inUse))) {
      return Optional.empty();
    }
    return Optional.of(
        AssignCode.UNEQUAL_SUBSCRIPTIONS.warning(
            "The loads are not those that "
                + real.assignor()
                + " gives members with equal subscriptions. "
                + (group.usesSubscriptions()
                    ? "Racks probably decide"
                    : "They probably subscribe to different topics, or racks decide")
                + ", so nothing is simulated.",
            Prose.of(
                "Describe them, and keep %s for the lag: %s for each.",
                Flag.GROUP, Flag.MEMBER.to("NAME=TOPIC+TOPIC"))));
  }

  /** How many members carry each load. Range shares out each topic, the others the total. */
  private static Map<Map<String, Long>, Long> loads(Outcome outcome, Assignor assignor) {
    Function<String, String> unit =
        partition ->
            assignor.splitsEachTopic() ? partition.substring(0, partition.lastIndexOf('-')) : "";
    return outcome.members().stream()
        .map(
            member ->
                member.partitions().stream()
                    .collect(Collectors.groupingBy(unit, Collectors.counting())))
        .collect(Collectors.groupingBy(load -> load, Collectors.counting()));
  }
}

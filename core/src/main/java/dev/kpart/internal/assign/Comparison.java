package dev.kpart.internal.assign;

import dev.kpart.Finding;
import dev.kpart.internal.BadInputException;
import dev.kpart.plan.AssignReport;
import dev.kpart.plan.AssignReport.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs several assignors over one group and one scenario. */
public final class Comparison {
  private final Map<String, Integer> topics;
  private final List<Participant> members;
  private final Lag lag;
  private final Function<Assignor, Protocol> protocols;
  private final List<Event> events;

  Comparison(
      Map<String, Integer> topics,
      List<Participant> members,
      Lag lag,
      String scenario,
      Function<Assignor, Protocol> protocols) {
    this.protocols = protocols;
    Limits.checkTopics(topics);
    if (members.isEmpty()) {
      throw new BadInputException(
          "The group has no members; give a number of consumers, or name them.");
    }
    this.topics = new TreeMap<>(topics);
    this.members = members;
    this.lag = lag;
    events = Scenario.parse(scenario, topics, members);
  }

  /**
   * Compares the chosen assignors, or all if none is chosen, on a group that the user describes.
   */
  public static AssignReport ofDescribed(
      Map<String, Integer> topics,
      MemberList memberList,
      Set<Assignor> chosen,
      String scenario,
      Function<Assignor, Protocol> protocols) {
    List<Participant> members = memberList.participants(topics.keySet(), Set.of());
    Comparison comparison = new Comparison(topics, members, Lag.UNKNOWN, scenario, protocols);
    List<Outcome> outcomes = comparison.simulate(chosen, null);
    return comparison.report(null, outcomes, comparison.advice(outcomes, outcomes.get(0)));
  }

  Outcome simulate(Assignor assignor) {
    return play(assignor, false, group -> group.form(members));
  }

  /** Simulates the chosen assignors, or all if none is chosen, but for the one that is in use. */
  List<Outcome> simulate(Set<Assignor> chosen, @Nullable Assignor inUse) {
    return Stream.of(Assignor.values())
        .filter(assignor -> assignor != inUse && (chosen.isEmpty() || chosen.contains(assignor)))
        .map(this::simulate)
        .toList();
  }

  /** The real assignment, and the scenario played from there. */
  Outcome resume(Assignor assignor, List<AssignedMember> live) {
    return play(assignor, true, group -> group.resume(live));
  }

  private Outcome play(
      Assignor assignor, boolean current, Function<SimulatedGroup, List<AssignedMember>> start) {
    SimulatedGroup group = new SimulatedGroup(assignor, protocols.apply(assignor), topics, lag);
    return new Shares(assignor, current, start.apply(group), topics, lag)
        .outcome(assignor.label(), events, events.stream().map(group::apply).toList());
  }

  List<Finding> advice(List<Outcome> outcomes, Outcome now) {
    return new Advice(topics, members, lag, events, outcomes).all(now);
  }

  AssignReport report(
      AssignReport.@Nullable Group group, List<Outcome> outcomes, List<Finding> findings) {
    int subscribed =
        members.stream()
            .map(Participant::topics)
            .distinct()
            .flatMap(Set::stream)
            .distinct()
            .mapToInt(topic -> topics.getOrDefault(topic, 0))
            .sum();
    return new AssignReport(group, topics, members.size(), subscribed, outcomes, findings);
  }
}

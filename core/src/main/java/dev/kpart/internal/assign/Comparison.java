package dev.kpart.internal.assign;

import dev.kpart.Finding;
import dev.kpart.internal.BadInputException;
import dev.kpart.plan.AssignReport;
import dev.kpart.plan.AssignReport.Outcome;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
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
    Comparison comparison =
        new Comparison(
            topics,
            memberList.participants(topics.keySet(), Set.of()),
            Lag.UNKNOWN,
            scenario,
            protocols);
    List<Outcome> outcomes = orAll(chosen).stream().map(comparison::simulate).toList();
    return comparison.report(null, outcomes, comparison.advice(outcomes).all(outcomes.get(0)));
  }

  static Set<Assignor> orAll(Set<Assignor> chosen) {
    return chosen.isEmpty() ? EnumSet.allOf(Assignor.class) : EnumSet.copyOf(chosen);
  }

  Outcome simulate(Assignor assignor) {
    SimulatedGroup group = new SimulatedGroup(assignor, protocols.apply(assignor), topics, lag);
    return play(assignor, group, new Shares(assignor, false, group.form(members), topics, lag));
  }

  /** The real assignment, and the scenario played from there. */
  Outcome resume(Assignor assignor, List<AssignedMember> live) {
    SimulatedGroup group = new SimulatedGroup(assignor, protocols.apply(assignor), topics, lag);
    return play(assignor, group, new Shares(assignor, true, group.resume(live), topics, lag));
  }

  private Outcome play(Assignor assignor, SimulatedGroup group, Shares start) {
    return start.outcome(assignor.label(), events, events.stream().map(group::apply).toList());
  }

  Advice advice(List<Outcome> outcomes) {
    return new Advice(topics, members, lag, events, outcomes);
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

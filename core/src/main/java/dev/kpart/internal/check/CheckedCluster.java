package dev.kpart.internal.check;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.policy.Policy;
import dev.kpart.internal.report.ReadCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that one check has seen, ready to be held against any baseline.
 *
 * @param selected which topics were asked for, whether or not they exist
 * @param groups each group that reads one of the topics, with what is wrong with it
 * @param notes what concerns no one topic or group
 */
public record CheckedCluster(
    Predicate<String> selected,
    List<CheckedTopic> topics,
    List<LagReport> groups,
    List<Finding> notes) {
  /** Holds it to a policy, of whose entries {@code unused} warns. */
  public CheckedCluster under(Policy policy, List<Finding> unused) {
    return new CheckedCluster(
        selected,
        topics.stream().map(topic -> topic.under(policy)).toList(),
        groups,
        Stream.concat(notes.stream(), unused.stream()).toList());
  }

  public CheckReport against(Baseline baseline) {
    List<Finding> all = new ArrayList<>(notes);
    Set<String> seen =
        topics.stream().map(topic -> topic.audit().topic()).collect(Collectors.toSet());
    List<String> gone =
        baseline.topics().stream()
            .map(Baseline.Topic::topic)
            .filter(selected)
            .filter(name -> !seen.contains(name))
            .toList();
    if (!gone.isEmpty()) {
      all.add(CheckWording.gone(gone));
    }
    return CheckReport.of(
        topics.stream().map(topic -> topic.against(baseline)).toList(),
        groups.stream().map(group -> group(group, baseline)).toList(),
        all);
  }

  /**
   * Returns the baseline that accepts all this. Of an earlier one it keeps what was not looked at.
   */
  public Baseline accepted(Baseline earlier) {
    boolean sawAllGroups =
        !ReadCode.UNREADABLE.isAmong(notes)
            && earlier.topics().stream().map(Baseline.Topic::topic).allMatch(selected);
    return new Baseline(
        Stream.concat(
                topics.stream().flatMap(topic -> topic.accepted(earlier).stream()),
                earlier.topics().stream().filter(topic -> !selected.test(topic.topic())))
            .toList(),
        Stream.concat(
                groups.stream().map(CheckedCluster::accepting),
                earlier.groups().stream()
                    .filter(
                        group ->
                            !sawAllGroups
                                && groups.stream()
                                    .noneMatch(seen -> seen.group().equals(group.group()))))
            .filter(group -> !group.findings().isEmpty())
            .toList());
  }

  private static Baseline.Group accepting(LagReport group) {
    return new Baseline.Group(
        group.group(),
        ownFindings(group).filter(found -> !found.isRemark()).map(Accepted::of).toList());
  }

  /** A topic that cannot be read says so itself, if it was asked for. */
  private static Stream<Measured> ownFindings(LagReport group) {
    return group.findings().stream()
        .filter(finding -> !ReadCode.UNREADABLE.is(finding))
        .map(Measured::of);
  }

  private static CheckReport.Group group(LagReport group, Baseline baseline) {
    List<Accepted> accepted = baseline.ofGroup(group.group());
    NextStep.RunCommand next = NextStep.run("lag").with(Flag.GROUP, group.group());
    return CheckReport.Group.of(
        group,
        ownFindings(group)
            .map(
                found ->
                    CheckReport.Item.of(
                        found, accepted.stream().anyMatch(one -> one.covers(found)), next))
            .toList());
  }
}

package dev.kpart.internal.check;

import dev.kpart.Finding;
import dev.kpart.internal.report.ReadCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    Map<String, List<Finding>> groups,
    List<Finding> notes) {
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
        groups.entrySet().stream()
            .map(group -> group(group.getKey(), group.getValue(), baseline))
            .toList(),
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
                groups.entrySet().stream()
                    .map(
                        group ->
                            new Baseline.Group(
                                group.getKey(),
                                group.getValue().stream()
                                    .filter(finding -> finding.severity() != Finding.Severity.INFO)
                                    .map(finding -> Accepted.of(Measured.of(finding)))
                                    .toList())),
                earlier.groups().stream()
                    .filter(group -> !sawAllGroups && !groups.containsKey(group.group())))
            .filter(group -> !group.findings().isEmpty())
            .toList());
  }

  private static CheckReport.Group group(String name, List<Finding> findings, Baseline baseline) {
    List<Accepted> accepted = baseline.ofGroup(name);
    return CheckReport.Group.of(
        name,
        findings.stream()
            .map(
                finding ->
                    CheckWording.groupItem(
                        name,
                        finding,
                        accepted.stream().anyMatch(one -> one.covers(Measured.of(finding)))))
            .toList());
  }
}

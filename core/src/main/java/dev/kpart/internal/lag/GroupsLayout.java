package dev.kpart.internal.lag;

import dev.kpart.audit.Verdict;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
import java.util.List;
import java.util.function.Function;

/** Lays out a line for each group, after the findings of those that need attention. */
public final class GroupsLayout {
  private static final int GROUPS_EXPLAINED = 10;

  private GroupsLayout() {}

  /** Takes the step that gives one group's whole report. */
  public static Layout of(GroupsReport report, Function<String, NextStep> explain) {
    Label worst =
        report.verdict() == Verdict.PROBLEMS
            ? LagLayout.label(report.groups().get(0))
            : Label.of(report.verdict());
    Layout out = new Layout().headline(worst, "", report.summary());
    report.findings().forEach(finding -> out.blank().finding(finding));
    if (!report.groups().isEmpty()) {
      out.blank()
          .section("Groups", "The worst first.")
          .table(
              "llrrrl",
              List.of("", "group", "members", "lag", "behind", "cause"),
              report.groups().stream().map(group -> row(group, explain)).toList());
    }
    for (LagReport group :
        report.groups().stream()
            .filter(group -> group.verdict() != Verdict.OK || !group.findings().isEmpty())
            .limit(GROUPS_EXPLAINED)
            .toList()) {
      Layout part = out.blank().section(group.group(), null);
      part.inTerminal().line(group.group() + ":");
      group
          .findings()
          .forEach(finding -> part.message(Label.of(finding.severity()).word(), finding));
      part.line(Prose.of("NEXT  %s", explain.apply(group.group())));
    }
    return out.blank();
  }

  private static List<?> row(LagReport group, Function<String, NextStep> explain) {
    return List.of(
        group.verdict() == Verdict.INCONCLUSIVE
            ? new Label("?", Tone.WARN)
            : LagLayout.label(group),
        explain.apply(group.group()) instanceof NextStep.RunCommand run
            ? new Cell.Linked(group.group(), run)
            : group.group(),
        Words.number(group.members().size()),
        Words.number(group.lag()),
        LagLayout.behind(group.secondsBehind()),
        group.cause() == LagReport.Cause.NONE ? "" : Words.of(group.cause()));
  }
}

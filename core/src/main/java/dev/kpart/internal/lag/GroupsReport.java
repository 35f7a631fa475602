package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCode;
import java.util.Comparator;
import java.util.List;

/**
 * Several groups, each with the report that it would get alone.
 *
 * @param groups a report for each, the worst first
 * @param findings what concerns no one group
 */
public record GroupsReport(
    Verdict verdict, String summary, List<LagReport> groups, List<Finding> findings) {
  private static final Comparator<LagReport> WORST_FIRST =
      Comparator.comparing(LagReport::verdict)
          .thenComparing(LagReport::worst)
          .thenComparing(group -> group.lostRecords() == 0)
          .thenComparingLong(group -> -group.lag())
          .thenComparing(LagReport::group);

  public static GroupsReport of(List<LagReport> groups, List<Finding> findings) {
    long failing = groups.stream().filter(LagReport::hasProblems).count();
    long open = groups.stream().filter(group -> group.verdict() == Verdict.INCONCLUSIVE).count();
    boolean sawAll = !GroupCode.GROUP_SKIPPED.isAmong(findings) && !groups.isEmpty();
    return new GroupsReport(
        failing > 0 ? Verdict.PROBLEMS : open == 0 && sawAll ? Verdict.OK : Verdict.INCONCLUSIVE,
        groups.isEmpty()
            ? "No group with partitions or offsets was seen."
            : "%s: %s with a cause of lag, %s that cannot be told, %s keeping up."
                .formatted(
                    Words.count(groups.size(), "group"),
                    Words.number(failing),
                    Words.number(open),
                    Words.number(groups.size() - failing - open)),
        groups.stream().sorted(WORST_FIRST).toList(),
        findings);
  }
}

package dev.kpart.internal.grow;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.internal.grow.GrowthAdvice.Answer;
import dev.kpart.internal.report.FindingProse;
import dev.kpart.plan.GrowthReport.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a growth in place.
 *
 * @param executed whether partitions were added or offsets were set
 * @param findings an error among them means that order is at risk
 * @param handover whether the producers were left running
 * @param held for how long their sends were held, if they were
 */
public record GrowthOutcome(
    boolean executed, List<Finding> findings, boolean handover, @Nullable Duration held) {

  /** Takes whether this run added the partitions, and all the report's findings. */
  Answer answer(boolean added, List<Finding> all) {
    List<Finding> errors =
        findings.stream().filter(finding -> finding.severity() == Finding.Severity.ERROR).toList();
    List<CharSequence> steps = new ArrayList<>();
    if (!errors.isEmpty()) {
      errors.stream()
          .map(error -> requireNonNull(FindingProse.of(error).fix()))
          .distinct()
          .forEach(steps::add);
      if (!handover) {
        steps.add("Run the same command again, and start the producers once it exits 0.");
      }
      return new Answer(Verdict.AT_RISK, errors.get(0), steps);
    }
    if (GrowCode.COPARTITIONED_TOPICS.isAmong(all)) {
      steps.add("Give every topic that is joined with this one the same count.");
    }
    if (handover) {
      steps.add(HandoverReadiness.SLOW_TO_NOTICE + " To end that wait, restart its consumers.");
      return executed
          ? new Answer(
              Verdict.GROWN,
              "The producers held their sends until every consumer group had caught up.",
              steps)
          : new Answer(Verdict.UNCHANGED, "An earlier handover has put that in force.", List.of());
    }
    steps.add(
        "Start the producers, and any consumer that you stopped. Restart a producer that was left"
            + " running: it keeps the old count for up to 5 min. A running consumer can take as"
            + " long to notice, and misses nothing.");
    if (added) {
      return new Answer(
          Verdict.GROWN,
          "Every consumer group had caught up, and nothing was written meanwhile.",
          steps);
    }
    String inOrder = " No group was found to have a moved key's old records left to read.";
    return executed
        ? new Answer(
            Verdict.GROWN,
            "The partitions were there already, and only offsets were missing." + inOrder,
            steps)
        : new Answer(Verdict.UNCHANGED, "No group needs an offset." + inOrder, List.of());
  }
}

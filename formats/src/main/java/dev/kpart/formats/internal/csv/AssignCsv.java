package dev.kpart.formats.internal.csv;

import dev.kpart.plan.AssignReport;
import dev.kpart.plan.AssignReport.Member;
import dev.kpart.plan.AssignReport.Outcome;
import java.io.Writer;
import java.util.List;

/** Assignments as CSV. */
public final class AssignCsv {
  private AssignCsv() {}

  /** One row for each partition or idle member, at the start (step 0) and after each step. */
  public static void write(AssignReport report, Writer out) {
    Csv csv = new Csv(out, "assignor", "step", "event", "member", "partition");
    for (Outcome outcome : report.assignors()) {
      for (int step = 0; step <= outcome.steps().size(); step++) {
        String event = step == 0 ? "start" : outcome.steps().get(step - 1).event();
        for (Member member :
            step == 0 ? outcome.members() : outcome.steps().get(step - 1).members()) {
          for (String partition :
              member.partitions().isEmpty() ? List.of("") : member.partitions()) {
            csv.row(outcome.assignor(), step, event, member.member(), partition);
          }
        }
      }
    }
  }
}

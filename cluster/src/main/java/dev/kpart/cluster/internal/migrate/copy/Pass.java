package dev.kpart.cluster.internal.migrate.copy;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.MigrationFindings;
import dev.kpart.cluster.internal.migrate.Step;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.plan.TargetTopic;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.report.FindingProse;
import java.util.List;

/**
 * One survey, copy and verification of what the source has that the target has not.
 *
 * @param before how many records earlier passes have copied
 */
public record Pass(
    Context context, RunStart runStart, CopyRun copyRun, TargetTopic target, long before) {
  /** Writes nothing yet, but refuses a target that cannot take the surveyed records. */
  public static Pass prepare(Context context, RunStart runStart, CopyRun copyRun) {
    Step.PREPARING.start(context.progress());
    TargetTopic target = new TargetTopic(context, runStart, copyRun.state(), copyRun.surveyed());
    Pass pass = new Pass(context, runStart, copyRun, target, copyRun.state().records());
    pass.refuseDoubts(!copyRun.doubts().isEmpty());
    return pass;
  }

  /** Compaction would keep whichever value is copied last, and drop the other for good. */
  public void refuseDoubts(boolean doubts) {
    if (context.request().isFinalRun() && doubts && target.refusesDoubts()) {
      Finding why = MigrationFindings.staleValues(context.request().target());
      throw new BadInputException(FindingProse.of(why).joined());
    }
  }

  public State state() {
    return copyRun.state();
  }

  /** Returns what is wrong with the target afterwards. */
  public List<String> run(Transactions transactions) {
    try (TargetWriter writer =
        new TargetWriter(context, transactions, target.prepare(transactions))) {
      copyRun.copy(Step.COPYING, writer);
    }
    List<String> faults = new Verifier(context, state()).verify();
    // Also the proof that no other run has taken over, whose records would look like faults.
    transactions.commit(state());
    return faults;
  }

  long copied() {
    return state().records() - before;
  }

  /** Returns how many of the surveyed records are not copied. */
  public long remaining() {
    return Math.max(0, copyRun.surveyed().records - copied());
  }
}

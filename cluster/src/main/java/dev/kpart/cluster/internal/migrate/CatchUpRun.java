package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.migrate.copy.TargetWriter;
import dev.kpart.cluster.internal.migrate.cutover.CatchUp;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.plan.Preflight;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.state.PendingBatch;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateTopic;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.migrate.MigrationReport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run that copies what has reached the source since the migration was done. */
final class CatchUpRun {
  private CatchUpRun() {}

  static MigrationReport plan(Context context, RunStart runStart) {
    State saved = finished(context, runStart.saved());
    try (CatchUp catchUp = new CatchUp(context, runStart, saved)) {
      Doubts doubts = new Doubts(context.spillDirectory());
      catchUp.overtakenKeys().forEach(key -> doubts.add(new Doubt(key, Doubt.Reason.OVERTAKEN)));
      return Reports.of(context, runStart, saved, doubts, false).catchUpPlan(catchUp);
    }
  }

  static MigrationReport execute(Context context, RunStart firstLook) {
    finished(context, firstLook.saved());
    try (Transactions transactions = new Transactions(context);
        TargetWriter writer =
            new TargetWriter(context, transactions, requireNonNull(firstLook.target()))) {
      State state = finished(context, new StateTopic(context).read());
      RunStart runStart = Preflight.inspect(context, state);
      List<PendingBatch> unverified = new ArrayList<>(state.pending);
      if (!unverified.isEmpty()) {
        Step.RESUMING.start(context.progress());
        writer.takeOver(state);
        unverified.removeAll(state.pending);
      }
      try (CatchUp catchUp = new CatchUp(context, runStart, state)) {
        catchUp.run(transactions, writer, unverified);
        return Reports.of(context, runStart, state, true).done(catchUp.overtakenKeys());
      }
    }
  }

  private static State finished(Context context, @Nullable State saved) {
    if (saved == null || !saved.done()) {
      throw new BadInputException(
          Prose.of(
              "The migration to %s is not done, so no record is late yet; %s.",
              context.request().target(), Flag.CATCH_UP.without("leave out")));
    }
    return saved;
  }
}

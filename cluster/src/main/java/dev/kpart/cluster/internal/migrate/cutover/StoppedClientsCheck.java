package dev.kpart.cluster.internal.migrate.cutover;

import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.producers.ProducerStatus;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/** Holds a final run to its premise: nothing writes to the source, and no named group reads it. */
public final class StoppedClientsCheck {
  private final Context context;
  private final RunStart runStart;
  private final long settledAt;
  private final AtomicBoolean checked = new AtomicBoolean();

  public StoppedClientsCheck(Context context, RunStart runStart) {
    this.context = context;
    this.runStart = runStart;
    this.settledAt = runStart.quietSince() + context.request().settle().toMillis();
  }

  /** Checks once, when the settling time is over: a long survey need not end to be refused. */
  public void checkWhenSettled() {
    if (System.currentTimeMillis() >= settledAt && checked.compareAndSet(false, true)) {
      check();
    }
  }

  /** Waits until every producer has been silent for long enough, and checks. */
  public void await() {
    ProducerStatus status = runStart.producers().await(context.progress());
    if (!status.stopped() && !sourceGrew()) {
      throw new BadInputException(
          Prose.of("The final run cannot go on: %s. %s", status.reason(), status.remedy()));
    }
    check();
  }

  /** Returns whether the source has been written to since the run began. */
  public boolean sourceGrew() {
    context.sourceCluster().requireUnchanged(runStart.source());
    return !Arrays.equals(
        context.sourceCluster().offsets().written(runStart.source()), runStart.ends().written());
  }

  private void check() {
    if (sourceGrew()) {
      throw new BadInputException(
          Prose.of(
              "%s is still being written; stop its producers and run this again. %s %s copies while"
                  + " they run.",
              context.request().source(), Flag.PRECOPY, Flag.FOLLOW));
    }
    NamedGroups groups = context.groups();
    context.groupsOnEachCluster().forEach(NamedGroups::requireStopped);
    // Consumers that assign themselves partitions are no members, but their commits show.
    groups
        .commits(runStart.source())
        .forEach(
            (group, commits) -> {
              if (!commits.equals(runStart.commits().get(group))) {
                throw new BadInputException(
                    "Group %s is still active: its offsets have moved. Stop it and run this again."
                        .formatted(GroupNotes.shown(group)));
              }
            });
  }
}

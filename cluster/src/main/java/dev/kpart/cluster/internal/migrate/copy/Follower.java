package dev.kpart.cluster.internal.migrate.copy;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.MigrationFindings;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.plan.Preflight;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.plan.SourceEnds;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateTopic;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.migrate.FollowStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Makes one precopy after another, until it is asked to yield. Only the first waits for the
 * settling time: the others copy up to where the source ended that long ago, and survey all that it
 * has now.
 */
public final class Follower {
  private static final Duration PERIOD = Duration.ofMillis(500);
  private static final Duration STATUS_PERIOD = Duration.ofSeconds(5);

  /** What a final run takes to start and to move the groups, however little is left. */
  private static final Duration FIXED_COST = Duration.ofSeconds(2);

  /** A pass that copies nothing still moves the tombstones' deadline on, and finds a fence. */
  private static final Duration LONGEST_REST = Duration.ofMinutes(1);

  /** The last pass that was begun, and what is wrong with the target. */
  public record Ending(Pass pass, List<String> faults) {}

  private final Context context;
  private final Transactions transactions;
  private final Consumer<FollowStatus> listener;
  private final Consumer<Finding> warnings;
  private final Deque<SourceEnds> seen = new ArrayDeque<>();
  private long[] lastLimits = {};
  private boolean warned;
  private long lastPassAt;
  private long lastStatusAt;
  private double recordsPerMilli = 1;

  public Follower(
      Context context,
      Transactions transactions,
      Consumer<FollowStatus> listener,
      Consumer<Finding> warnings) {
    this.warnings = warnings;
    this.context = context;
    this.transactions = transactions;
    this.listener = listener;
  }

  /** Runs the first pass, which is already surveyed, and then the others. */
  public Ending follow(Pass first, YieldSignal signal) {
    State state = first.state();
    Context quiet = context.silent();
    Pass pass = first;
    List<String> faults = List.of();
    seen.add(first.runStart().ends());
    state.following = true;
    transactions.commit(state);
    try {
      faults = run(pass, System.currentTimeMillis());
      context.progress().finish();
      long lookedAt = 0;
      while (faults.isEmpty()
          && !signal.await(PERIOD.minusMillis(System.currentTimeMillis() - lookedAt))) {
        lookedAt = System.currentTimeMillis();
        RunStart now = Preflight.inspect(quiet, state);
        RunStart settled = now.upTo(settledEnds(now.ends()));
        if (isWorthAPass(settled, state)) {
          try (CopyRun copyRun = new CopyRun(quiet, settled, now.ends())) {
            pass = Pass.prepare(quiet, settled, copyRun);
            faults = run(pass, lookedAt);
          }
        }
        if (faults.isEmpty()) {
          tell(state, now);
        }
      }
    } catch (YieldSignal.Yielding early) {
      // What is copied is saved below, and the next run verifies it.
    }
    if (faults.isEmpty() && state.targetId != null && state.unverified() == 0) {
      faults = new Verifier(context, state).changes();
    }
    state.precopied = state.records();
    state.following = false;
    transactions.commit(state);
    return new Ending(pass, faults);
  }

  /**
   * Spares the next run the wait for an answer. It also fails if this run is fenced, in which case
   * its reason to stop may be only the other run's work.
   */
  public static void resign(Context context, Transactions transactions) {
    transactions.abort();
    State saved = new StateTopic(context).read();
    if (saved != null) {
      saved.following = false;
      transactions.commit(saved);
    }
  }

  private List<String> run(Pass pass, long startedAt) {
    List<String> faults = pass.run(transactions);
    if (!warned && pass.target().refusesDoubts() && !pass.copyRun().doubts().isEmpty()) {
      warned = true;
      warnings.accept(MigrationFindings.staleValues(context.request().target()));
    }
    lastPassAt = System.currentTimeMillis();
    lastLimits = limits(pass.runStart());
    // Small passes are all overhead, so the best one tells most about a large remainder.
    recordsPerMilli =
        Math.max(recordsPerMilli, (double) pass.copied() / Math.max(1, lastPassAt - startedAt));
    return faults;
  }

  /** Returns the latest ends that were seen at least the settling time ago. */
  private SourceEnds settledEnds(SourceEnds now) {
    seen.add(now);
    long latest = now.time() - context.request().settle().toMillis();
    SourceEnds settled = seen.remove();
    while (!seen.isEmpty() && seen.element().time() <= latest) {
      settled = seen.remove();
    }
    seen.addFirst(settled);
    return settled;
  }

  /** Behind an idle group, each pass would survey the same records again for nothing. */
  private boolean isWorthAPass(RunStart settled, State state) {
    long deadline = new TombstoneClock(context.request(), settled.source()).deadline(state);
    long rest = Math.min(LONGEST_REST.toMillis(), Math.max(0, deadline - lastPassAt) / 4);
    return !Arrays.equals(limits(settled), lastLimits)
        || System.currentTimeMillis() - lastPassAt > rest;
  }

  private static long[] limits(RunStart runStart) {
    return runStart.commits().keySet().stream()
        .map(runStart::committed)
        .reduce(runStart.ends().committed(), Offsets::min);
  }

  private void tell(State state, RunStart now) {
    if (System.currentTimeMillis() - lastStatusAt < STATUS_PERIOD.toMillis()) {
      return;
    }
    lastStatusAt = System.currentTimeMillis();
    long[] next = state.next();
    long remaining = Offsets.between(next, now.ends().written());
    List<String> heldBy =
        now.commits().keySet().stream()
            .filter(group -> holds(now.committed(group), next, seen.element().committed()))
            .toList();
    Duration pause =
        context
            .request()
            .settle()
            .plus(FIXED_COST)
            .plusMillis((long) (remaining / recordsPerMilli));
    listener.accept(
        new FollowStatus(
            state.records(), remaining, heldBy, now.ends().hasOpenTransaction(), pause));
  }

  private static boolean holds(long[] committed, long[] next, long[] ends) {
    return IntStream.range(0, next.length)
        .anyMatch(p -> committed[p] <= next[p] && next[p] < ends[p]);
  }
}

package dev.kpart.cluster.internal.migrate.cutover;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Step;
import dev.kpart.cluster.internal.migrate.copy.Verifier;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.plan.TargetTopic;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateJson;
import dev.kpart.cluster.internal.migrate.state.StateTopic;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The end of a final run: restores the target's settings and moves the groups. Neither is done, and
 * the migration is not done, unless the target is still the topic that was verified, with the same
 * records.
 */
public final class CutOver {
  private final Context context;
  private final RunStart runStart;
  private final State state;
  private final Verifier verifier;
  private final Transactions transactions;
  private boolean groupsMoved;

  public CutOver(Context context, RunStart runStart, State state, Transactions transactions) {
    this.context = context;
    this.runStart = runStart;
    this.state = state;
    this.verifier = new Verifier(context, state);
    this.transactions = transactions;
  }

  /**
   * Returns what has changed in the target since it was verified; if nothing, the migration is
   * done.
   *
   * @param outcome gives the findings to save, from the settings that were left off
   */
  public List<String> run(
      TargetTopic settings, Function<Map<String, String>, List<Finding>> outcome) {
    StoppedClientsCheck stoppedClients = new StoppedClientsCheck(context, runStart);
    stoppedClients.await();
    Step.RESTORING_SETTINGS.start(context.progress());
    List<String> changes = targetChanges();
    if (!changes.isEmpty()) {
      return changes;
    }
    TopicInfo target = context.targetCluster().describe(state.setup.target());
    List<Finding> findings = outcome.apply(settings.restore(target, transactions));

    Step.MOVING_GROUPS.start(context.progress());
    changes = targetChanges();
    if (!changes.isEmpty()) {
      return changes;
    }
    context.targetGroups().move(state, runStart.commits(), transactions);
    // As late as can be: up to the commit, the groups' offsets can still be aborted.
    stoppedClients.await();
    changes = targetChanges();
    if (!changes.isEmpty()) {
      return changes;
    }
    transactions.commit(state);
    groupsMoved = true;

    // Kafka cannot make a commit depend on a topic's ends, so they are checked after it too. Only
    // then may other runs see the outcome: once one has said DONE, the target is put to use.
    Step.CONFIRMING.start(context.progress());
    context.targetGroups().awaitMoved(target);
    changes = targetChanges();
    if (changes.isEmpty()) {
      // As they are saved, so that every later run reports the same.
      state.outcome = findings;
      state.outcome = StateJson.copy(state).outcome;
      transactions.commit(state);
      // Waits for the commit's marker, so that what is reported can be relied on at once.
      new StateTopic(context).read();
      context.targetCluster().requireUnchanged(target);
    }
    return changes;
  }

  public boolean groupsMoved() {
    return groupsMoved;
  }

  /** On a change it saves the state, which fails if the records are a newer run's. */
  public List<String> targetChanges() {
    List<String> changes = verifier.changes();
    if (!changes.isEmpty()) {
      transactions.abort();
      transactions.commit(state);
    }
    return changes;
  }
}

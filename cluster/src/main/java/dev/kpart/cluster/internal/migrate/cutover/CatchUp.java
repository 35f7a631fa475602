package dev.kpart.cluster.internal.migrate.cutover;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.Step;
import dev.kpart.cluster.internal.migrate.Topics;
import dev.kpart.cluster.internal.migrate.copy.CopyRun;
import dev.kpart.cluster.internal.migrate.copy.TargetWriter;
import dev.kpart.cluster.internal.migrate.copy.UnsentBatches;
import dev.kpart.cluster.internal.migrate.plan.HeldSettings;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.plan.Totals;
import dev.kpart.cluster.internal.migrate.plan.ValidateOnly;
import dev.kpart.cluster.internal.migrate.state.PendingBatch;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateJson;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.migrate.Doubt;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Copies the records that reached the source after the migration was done. */
public final class CatchUp implements AutoCloseable {
  private final Context context;
  private final State state;
  private final TopicInfo target;
  private final long expired;
  private final CopyRun copyRun;
  private final UnsentBatches unsent;
  private final OvertakenKeys overtaken;

  /** Reads, and writes nothing. */
  public CatchUp(Context context, RunStart runStart, State state) {
    this.context = context;
    this.state = state;
    target = requireNonNull(runStart.target());
    // The copy counts in a state of its own, since the saved one must go on describing the
    // cut-over.
    State ofCopy = StateJson.copy(state);
    ofCopy.pending.clear();
    long[] next = state.next();
    long[] from = Offsets.max(next, runStart.ends().starts());
    expired = Offsets.between(next, from);
    for (int p = 0; p < from.length; p++) {
      ofCopy.source.get(p).next = from[p];
    }
    ofCopy.tombstones.since = runStart.ends().time();
    RunStart late =
        new RunStart(
            context,
            runStart.source(),
            runStart.model(),
            target,
            ofCopy,
            Map.of(),
            runStart.ends());
    copyRun = new CopyRun(context, late);
    unsent = new UnsentBatches(context, runStart, state);
    overtaken = new OvertakenKeys(context, late, state, unsent);
  }

  public long lateRecords() {
    return copyRun.surveyed().records + state.pendingRecords();
  }

  public List<Key> overtakenKeys() {
    return overtaken.sorted();
  }

  /** Returns why it would not run, if there is a reason. */
  public Optional<CharSequence> refusal() {
    if (!target.isCompacted()) {
      return Optional.empty();
    }
    if (copyRun.surveyed().nullKeys > 0) {
      return Optional.of(
          "%s is compacted, and so refuses the %s without a key; copy the late records by hand."
              .formatted(target.name(), Words.count(copyRun.surveyed().nullKeys, "late record")));
    }
    if (!copyRun.doubts().isEmpty() && !context.request().acceptDoubtful()) {
      return Optional.of(
          Prose.of(
              "%s is compacted, and the order of some keys' late records cannot be known, so a"
                  + " stale value could be the one that lasts. %s, and then write the right values"
                  + " of the keys that %s lists.",
              target.name(), Flag.ACCEPT_DOUBTFUL.after("Add"), Flag.KEYS_OUT));
    }
    List<Key> keys = overtakenKeys();
    return keys.isEmpty() || context.request().overtaken() != null
        ? Optional.empty()
        : Optional.of(
            Prose.of(
                "%s is compacted, so a late value or tombstone would replace the newer one of %s,"
                    + " such as %s. Choose %s to keep what the target has, or %s to let the late"
                    + " records win.",
                target.name(),
                Words.count(keys.size(), "key"),
                keys.get(0).quoted(),
                Flag.OVERTAKEN.to("skip"),
                Flag.OVERTAKEN.to("copy")));
  }

  /**
   * Takes the batches that an earlier run wrote and did not read back, which lie in the last runs.
   */
  public void run(Transactions transactions, TargetWriter writer, List<PendingBatch> unverified) {
    refusal()
        .ifPresent(
            reason -> {
              throw new BadInputException(reason);
            });
    State.CaughtUp caughtUp = requireNonNullElse(state.caughtUp, new State.CaughtUp());
    if (lateRecords() == 0 && expired == 0 && unverified.isEmpty() && caughtUp.held.isEmpty()) {
      return;
    }
    state.caughtUp = caughtUp;
    CatchUpWrites writes =
        new CatchUpWrites(context, target, state, overtaken, writer, transactions);
    writes.readBack(
        unverified,
        caughtUp.runs.subList(caughtUp.runs.size() - unverified.size(), caughtUp.runs.size()),
        overtaken.readOn());
    overtakenKeys().forEach(key -> transactions.doubt(new Doubt(key, Doubt.Reason.OVERTAKEN)));
    raiseLimits(caughtUp, transactions);
    unsent.writeTo(writes);
    caughtUp.expired += expired;
    copyRun.copy(Step.COPYING, writes);
    // Some may have been overtaken while they were copied.
    overtakenKeys().forEach(key -> transactions.doubt(new Doubt(key, Doubt.Reason.OVERTAKEN)));
    configure(caughtUp.held, transactions);
    caughtUp.held.clear();
    transactions.commit(state);
  }

  /** The source took these records, so for the time of the catch-up the target must too. */
  private void raiseLimits(State.CaughtUp caughtUp, Transactions transactions) {
    Map<String, String> own = Topics.ownSettings(target);
    Totals late = unsent.totals();
    late.add(copyRun.surveyed());
    Map<String, String> raised = HeldSettings.limits(Topics.settingsInEffect(target), late);
    // Where the cluster refuses, the records may still fit, and otherwise the broker says why not.
    ValidateOnly.refusedAmong(
            raised.keySet(),
            names -> context.validateOnly().add(target, Topics.only(names, raised)))
        .keySet()
        .forEach(raised::remove);
    raised.keySet().forEach(name -> caughtUp.held.putIfAbsent(name, own.getOrDefault(name, "")));
    configure(raised, transactions);
  }

  /** Changes these of the target's own settings, and removes those that are "". */
  private void configure(Map<String, String> changes, Transactions transactions) {
    TopicInfo now = context.targetCluster().describe(target.name());
    Map<String, String> own = Topics.ownSettings(now);
    changes.forEach(
        (name, value) -> own.compute(name, (unused, old) -> value.isEmpty() ? null : value));
    context.targetTopics().configure(now, own, transactions, state);
  }

  @Override
  public void close() {
    copyRun.close();
  }
}

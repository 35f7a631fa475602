package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateJson;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.migrate.Doubt;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Copies the records that reached the source after the migration was done. */
final class CatchUp implements AutoCloseable {
  private final Context context;
  private final State state;
  private final TopicInfo target;
  private final long expired;
  private final CopyRun copyRun;
  private final OvertakenKeys overtaken;

  /** Reads, and writes nothing. */
  CatchUp(Context context, RunStart runStart, State state) {
    this.context = context;
    this.state = state;
    target = requireNonNull(runStart.target());
    // The copy counts in a state of its own, since the saved one must go on describing the
    // cut-over.
    State ofCopy = StateJson.read(StateJson.write(state), context.request().stateTopic());
    long[] next = state.ofSource(partition -> partition.next);
    long[] from = Offsets.max(next, runStart.ends().starts());
    expired = Offsets.between(next, from);
    for (int p = 0; p < from.length; p++) {
      ofCopy.source.get(p).next = from[p];
    }
    ofCopy.tombstones.since = runStart.ends().time();
    RunStart late =
        new RunStart(
            runStart.source(), runStart.model(), target, ofCopy, Map.of(), runStart.ends());
    copyRun = new CopyRun(context, late);
    overtaken = new OvertakenKeys(context, late, state);
  }

  long lateRecords() {
    return copyRun.surveyed().records;
  }

  List<Key> overtakenKeys() {
    return overtaken.sorted();
  }

  /** Returns why it would not run, if there is a reason. */
  Optional<String> refusal() {
    if (!Boolean.TRUE.equals(target.compacted())) {
      return Optional.empty();
    }
    if (copyRun.surveyed().nullKeys > 0) {
      return Optional.of(
          "%s is compacted, and so refuses the %s without a key; copy the late records by hand."
              .formatted(target.name(), Words.count(copyRun.surveyed().nullKeys, "late record")));
    }
    List<Key> keys = overtakenKeys();
    return keys.isEmpty() || context.request().overtaken() != null
        ? Optional.empty()
        : Optional.of(
            "%s is compacted, so a late value or tombstone would replace the newer one of %s, such as %s. Choose --overtaken skip to keep what the target has, or --overtaken copy to let the late records win."
                .formatted(target.name(), Words.count(keys.size(), "key"), keys.get(0).quoted()));
  }

  void run(Transactions transactions) {
    refusal()
        .ifPresent(
            reason -> {
              throw new BadInputException(reason);
            });
    State.CaughtUp caughtUp = requireNonNullElse(state.caughtUp, new State.CaughtUp());
    if (lateRecords() == 0 && expired == 0 && !caughtUp.unfinished) {
      return;
    }
    state.caughtUp = caughtUp;
    state.abortedRecords |= caughtUp.unfinished;
    caughtUp.unfinished = true;
    overtakenKeys().forEach(key -> transactions.doubt(new Doubt(key, Doubt.Reason.OVERTAKEN)));
    transactions.commit(state);
    caughtUp.expired += expired;
    copyRun.copy(Step.COPYING, new CatchUpWrites(context, target, state, overtaken, transactions));
    caughtUp.unfinished = false;
    // Some may have been overtaken while they were copied.
    overtakenKeys().forEach(key -> transactions.doubt(new Doubt(key, Doubt.Reason.OVERTAKEN)));
    transactions.commit(state);
  }

  @Override
  public void close() {
    copyRun.close();
  }
}

package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateJson;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Progress;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.table.TableOptions;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * One run of {@code kpart migrate}. Every run is the same pass over what is not yet copied: check,
 * survey, copy, verify. A final run then restores the target's settings and moves the groups.
 *
 * <p>Each step can be repeated, and the saved state changes only with the records that it
 * describes, so a run may die anywhere.
 */
public final class Migration implements AutoCloseable {
  private static final int MOST_LOOKS = 3;

  private final Context context;
  private final Request request;
  private final StateTopic stateTopic;
  private final Doubts doubtfulKeys;
  private final TopicChanges topicChanges;

  public Migration(
      Connection connection, Request request, TableOptions options, Progress progress) {
    SpillDirectory spillDirectory = options.sorterSpace();
    Step.CHECKING.start(progress);
    this.request = request.withStateTopic(StateTopic.chooseName(connection, request));
    this.context = new Context(connection, this.request, options, spillDirectory, progress);
    this.stateTopic = new StateTopic(context);
    this.topicChanges = new TopicChanges(context);
    this.doubtfulKeys = new Doubts(spillDirectory);
  }

  public MigrationReport run() {

    try {
      RunStart runStart = look();
      State saved = runStart.saved();
      if (saved != null && saved.done()) {
        return done(runStart, saved, false);
      }
      topicChanges.follow(runStart.source());
      if (!request.execute()) {
        return plan(runStart);
      }
      return saved == null ? begin(runStart) : resume(runStart.source());
    } catch (BadInputException | IncompleteException e) {
      throw topicChanges.explain(e);
    } finally {
      context.progress().finish();
    }
  }

  /** Hands over the keys that the report counts as doubtful, in order, once. */
  public void listDoubtfulKeys(Consumer<Doubt> sink) {
    doubtfulKeys.drain(sink);
  }

  @Override
  public void close() {
    context.spillDirectory().close();
  }

  /** What another run writes during a look can pass for a reason to refuse, so then look again. */
  private RunStart look() {
    for (int looks = 1; ; looks++) {
      long revision = stateTopic.revision();
      try {
        return Preflight.inspect(context, stateTopic.peek());
      } catch (BadInputException refusal) {
        if (looks == MOST_LOOKS || stateTopic.revision() == revision) {
          throw refusal;
        }
      }
    }
  }

  private MigrationReport plan(RunStart runStart) {
    try (CopyRun copyRun = new CopyRun(context, runStart)) {
      State state = copyRun.state();
      TargetTopic target = new TargetTopic(context, runStart, state, copyRun.surveyed());
      long before = state.records();
      long remaining = copyRun.surveyed().records;
      Doubts doubts = copyRun.doubts();
      if (copyRun.isPlain()) {
        state.bytes += copyRun.surveyed().bytes;
        state.nullKeys += copyRun.surveyed().nullKeys;
        state.untimedRecords += copyRun.surveyed().untimedRecords;
      } else {
        doubts = new Doubts(context.spillDirectory());
        copyRun.copy(Step.REHEARSING, new DryRun(doubts));
        remaining = state.records() - before;
      }

      return reports(runStart, state, doubts, false).plan(before, remaining, copyRun, target);
    }
  }

  /** Surveys before it fences, so that a refused first run leaves no trace at all. */
  private MigrationReport begin(RunStart runStart) {
    try (CopyRun copyRun = new CopyRun(context, runStart)) {
      Step.PREPARING.start(context.progress());
      TargetTopic target = new TargetTopic(context, runStart, copyRun.state(), copyRun.surveyed());
      try (Transactions transactions = new Transactions(context, runStart.source())) {
        stateTopic.create(runStart.source());
        boolean begunMeanwhile = stateTopic.read() != null;
        return begunMeanwhile
            ? takeOver(transactions)
            : execute(runStart, copyRun, target, transactions);
      }
    }
  }

  private MigrationReport resume(TopicInfo source) {
    try (Transactions transactions = new Transactions(context, source)) {
      return takeOver(transactions);
    }
  }

  /** Only what is read after fencing can be trusted: until then another run could add to it. */
  private MigrationReport takeOver(Transactions transactions) {
    State saved = stateTopic.read();
    if (saved == null) {
      throw request.startAgain(request.stateTopic() + " was deleted while this run started.");
    }
    RunStart runStart = Preflight.inspect(context, saved);
    if (saved.done()) {
      return done(runStart, saved, true);
    }
    checkLeftovers(runStart, saved);
    try (CopyRun copyRun = new CopyRun(context, runStart)) {
      Step.PREPARING.start(context.progress());
      return execute(
          runStart,
          copyRun,
          new TargetTopic(context, runStart, saved, copyRun.surveyed()),
          transactions);
    }
  }

  private void checkLeftovers(RunStart runStart, State saved) {
    if (saved.targetId == null) {
      return;
    }
    try {
      saved.abortedRecords |=
          new ResumeRules(request, saved)
              .checkLeftovers(requireNonNull(runStart.target()), context.topics());
    } catch (BadInputException refusal) {
      // Records that a still newer run has committed are not from elsewhere.
      boolean unchanged =
          Arrays.equals(StateJson.write(saved), StateJson.write(requireNonNull(stateTopic.read())));
      throw unchanged ? refusal : Transactions.fenced(request, refusal);
    }
  }

  private MigrationReport execute(
      RunStart runStart, CopyRun copyRun, TargetTopic target, Transactions transactions) {
    State state = copyRun.state();
    long before = state.records();
    topicChanges.follow(state);
    target.prepare(transactions);
    copyRun.copy(Step.COPYING, transactions);
    Verifier verifier = new Verifier(context, state);
    List<String> faults = verifier.verify();
    // Also the proof that no other run has taken over, whose records would look like faults.
    transactions.commit(state);
    Reports reports = reports(runStart, state, copyRun.doubts(), true);
    CutOver cutOver = new CutOver(context, runStart, state, verifier, transactions);
    if (faults.isEmpty()) {
      faults =
          request.precopy()
              ? cutOver.targetChanges()
              : cutOver.run(target, leftOff -> reports.outcome(copyRun, target, leftOff));
    }
    if (!faults.isEmpty()) {
      return reports.failed(faults, cutOver.groupsMoved(), target);
    }
    return request.precopy()
        ? reports.precopied(
            copyRun.surveyed().records - (state.records() - before), copyRun, target)
        : reports.done();
  }

  private MigrationReport done(RunStart runStart, State state, boolean fenced) {
    return reports(runStart, state, new Doubts(context.spillDirectory()), fenced).done();
  }

  private Reports reports(RunStart runStart, State state, Doubts unsaved, boolean fenced) {
    stateTopic.readDoubts(fenced, unsaved);
    return new Reports(context, runStart, state, unsaved.drain(doubtfulKeys::add));
  }
}

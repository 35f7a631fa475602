package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.spill.Scratch;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateJson;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Progress;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.migrate.MigrationReport;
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

  public Migration(
      Connection connection, Request request, TableOptions options, Progress progress) {
    Scratch scratch = Scratch.of(options);
    this.context = new Context(connection, request, options, scratch, progress);
    this.request = request;
    this.stateTopic = new StateTopic(context);
    this.doubtfulKeys = new Doubts(scratch);
  }

  public MigrationReport run() {
    Step.CHECKING.start(context.progress());
    try {
      Situation situation = look();
      State saved = situation.saved();
      if (saved != null && saved.done()) {
        return done(situation, saved, false);
      }
      if (!request.execute()) {
        return plan(situation);
      }
      return saved == null ? begin(situation) : resume(situation.source());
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
    context.scratch().close();
  }

  /** What another run writes during a look can pass for a reason to refuse, so then look again. */
  private Situation look() {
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

  private MigrationReport plan(Situation situation) {
    try (Pass pass = new Pass(context, situation)) {
      State state = pass.state();
      long before = state.records();
      long remaining = pass.surveyed().records;
      Doubts doubts = pass.doubts();
      if (pass.isPlain()) {
        state.bytes += pass.surveyed().bytes;
        state.nullKeys += pass.surveyed().nullKeys;
        state.untimedRecords += pass.surveyed().untimedRecords;
      } else {
        doubts = new Doubts(context.scratch());
        pass.copy(Step.REHEARSING, new DryRun(doubts));
        remaining = state.records() - before;
      }
      new TargetTopic(context, state).hold(situation, pass.surveyed().largestRecord);
      return reports(situation, state, doubts, false).plan(before, remaining, pass.readers());
    }
  }

  /** Surveys before it fences, so that a refused first run leaves no trace at all. */
  private MigrationReport begin(Situation situation) {
    try (Pass pass = new Pass(context, situation);
        Transactions transactions = fenceToBegin(situation)) {
      stateTopic.create(situation.source());
      boolean begunMeanwhile = stateTopic.read() != null;
      return begunMeanwhile ? takeOver(transactions) : execute(situation, pass, transactions);
    }
  }

  private Transactions fenceToBegin(Situation situation) {
    Step.PREPARING.start(context.progress());
    return new Transactions(context, situation.source());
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
    Situation situation = Preflight.inspect(context, saved);
    if (saved.done()) {
      return done(situation, saved, true);
    }
    checkLeftovers(situation, saved);
    try (Pass pass = new Pass(context, situation)) {
      Step.PREPARING.start(context.progress());
      return execute(situation, pass, transactions);
    }
  }

  private void checkLeftovers(Situation situation, State saved) {
    if (saved.targetId == null) {
      return;
    }
    try {
      saved.abortedRecords |=
          new ResumeRules(request, saved)
              .checkLeftovers(requireNonNull(situation.target()), context.topics());
    } catch (BadInputException refusal) {
      // Records that a still newer run has committed are not from elsewhere.
      boolean unchanged =
          Arrays.equals(StateJson.write(saved), StateJson.write(requireNonNull(stateTopic.read())));
      throw unchanged ? refusal : Transactions.fenced(request, refusal);
    }
  }

  private MigrationReport execute(Situation situation, Pass pass, Transactions transactions) {
    State state = pass.state();
    TargetTopic target = new TargetTopic(context, state);
    long before = state.records();
    target.prepare(situation, pass.surveyed().largestRecord, transactions);
    pass.copy(Step.COPYING, transactions);
    List<String> faults = new Verifier(context, state).verify();
    // Also the proof that no other run has taken over, whose records would look like faults.
    transactions.commit(state);
    Reports reports = reports(situation, state, pass.doubts(), true);
    if (!faults.isEmpty()) {
      return reports.failed(faults);
    }
    if (request.precopy()) {
      return reports.precopied(pass.surveyed().records - (state.records() - before));
    }
    Stillness stillness = new Stillness(context, situation);
    stillness.await();
    Step.RESTORING_SETTINGS.start(context.progress());
    List<Finding> outcome = reports.outcome(target.restore(), pass.readers());
    Step.MOVING_GROUPS.start(context.progress());
    stillness.await();
    context.groups().move(state, transactions);
    state.outcome = outcome;
    transactions.commit(state);
    // Both wait for the commit's markers, so that what is reported can be relied on at once.
    context.groups().committed(context.connection().describe(request.target()));
    stateTopic.read();
    return reports.done();
  }

  private MigrationReport done(Situation situation, State state, boolean fenced) {
    return reports(situation, state, new Doubts(context.scratch()), fenced).done();
  }

  private Reports reports(Situation situation, State state, Doubts unsaved, boolean fenced) {
    stateTopic.readDoubts(fenced, unsaved);
    return new Reports(context, situation, state, unsaved.drain(doubtfulKeys::add));
  }
}

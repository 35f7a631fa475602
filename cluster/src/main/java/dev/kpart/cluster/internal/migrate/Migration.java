package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.migrate.copy.CopyRun;
import dev.kpart.cluster.internal.migrate.copy.Destination;
import dev.kpart.cluster.internal.migrate.copy.Follower;
import dev.kpart.cluster.internal.migrate.copy.Pass;
import dev.kpart.cluster.internal.migrate.copy.TargetWriter;
import dev.kpart.cluster.internal.migrate.copy.UnsentBatches;
import dev.kpart.cluster.internal.migrate.copy.YieldSignal;
import dev.kpart.cluster.internal.migrate.cutover.CutOver;
import dev.kpart.cluster.internal.migrate.cutover.StoppedClientsCheck;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.plan.AllGroups;
import dev.kpart.cluster.internal.migrate.plan.Preflight;
import dev.kpart.cluster.internal.migrate.plan.ResumeRules;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.plan.TargetModel;
import dev.kpart.cluster.internal.migrate.plan.TargetTopic;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateTopic;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Progress;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.migrate.FollowStatus;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.table.TableOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code kpart migrate}. Every run is the same pass over what is not yet copied: check,
 * survey, copy, verify. A final run then restores the target's settings and moves the groups.
 *
 * <p>Each step can be repeated, and each write is saved in the state before it is made, so a run
 * may die anywhere.
 */
public final class Migration implements AutoCloseable {
  private static final int MOST_LOOKS = 3;

  private final Context context;
  private final Request request;
  private final StateTopic stateTopic;

  private final TopicChanges topicChanges;
  private final Consumer<FollowStatus> statusListener;
  private final Consumer<Finding> warningListener;
  private volatile @Nullable YieldSignal yieldSignal;

  /**
   * The two connections are the same, unless the request is for another cluster.
   *
   * @param statusListener hears, every few seconds, where a follower stands
   * @param warningListener hears of what cannot wait for the report
   */
  public Migration(
      Connection source,
      Connection target,
      Request asked,
      TableOptions options,
      Progress progress,
      Consumer<FollowStatus> statusListener,
      Consumer<Finding> warningListener) {
    this.statusListener = statusListener;
    this.warningListener = warningListener;
    SpillDirectory spillDirectory = options.sorterSpace();
    Step.CHECKING.start(progress);
    String stateName =
        StateTopic.chooseName(
            target,
            asked,
            () -> TargetModel.of(source.describe(asked.source()), null, target, asked));
    Context named =
        new Context(
            source,
            target,
            asked.with(asked.groups(), stateName),
            options,
            spillDirectory,
            progress,
            this::checkpoint,
            new ArrayList<>(),
            new Doubts(spillDirectory));
    this.request = asked.with(asked.allGroups() ? AllGroups.of(named) : asked.groups(), stateName);
    this.context = named.with(request, progress);
    this.stateTopic = new StateTopic(context);
    this.topicChanges = new TopicChanges(context);
  }

  public MigrationReport run() {

    try {
      RunStart runStart = look();
      State saved = runStart.saved();
      if (request.mode() == Request.Mode.CATCH_UP) {
        return request.execute()
            ? CatchUpRun.execute(context, runStart)
            : CatchUpRun.plan(context, runStart);
      }
      if (saved != null && saved.done()) {
        return Reports.of(context, runStart, saved, false).done(List.of());
      }
      topicChanges.follow(runStart.source());
      if (!request.execute()) {
        return plan(runStart);
      }
      if (request.isFinalRun()) {
        runStart.producers().look(runStart.ends().written(), runStart.ends().time());
      }
      return saved == null ? begin(runStart) : resume(runStart, saved);
    } catch (BadInputException | IncompleteException e) {
      throw topicChanges.explain(e);
    } finally {
      context.progress().finish();
    }
  }

  /** Hands over the keys that the report counts as doubtful, in order, once. */
  public void listDoubtfulKeys(Consumer<Doubt> sink) {
    context.doubtfulKeys().drain(sink);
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
    State saved = runStart.saved();
    if (saved != null) {
      saved.assumeStored();
      // Without a producer id, it is from a release that copied in transactions.
      if (saved.producerId == State.NONE && saved.targetId != null && !saved.following) {
        checkLeftovers(runStart, saved);
      }
    }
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
        copyRun.copy(Step.REHEARSING, Destination.nowhere(doubts));
        remaining = state.records() - before;
      }

      return Reports.of(context, runStart, state, doubts, false)
          .plan(before, remaining, copyRun, target);
    }
  }

  /** Surveys before it fences, so that a refused first run leaves no trace at all. */
  private MigrationReport begin(RunStart runStart) {
    try (CopyRun copyRun = new CopyRun(context, runStart)) {
      Pass pass = Pass.prepare(context, runStart, copyRun);
      try (Transactions transactions = new Transactions(context)) {
        stateTopic.create(runStart.model());
        boolean begunMeanwhile = stateTopic.read() != null;
        return begunMeanwhile ? takeOver(runStart, transactions) : execute(pass, transactions);
      }
    }
  }

  private MigrationReport resume(RunStart firstLook, State saved) {
    if (saved.following) {
      if (request.isFinalRun()) {
        // First, so that a run which comes too early leaves the follower at work.
        new StoppedClientsCheck(context, firstLook).await();
      }
      Step.TAKING_OVER.start(context.progress());
      YieldSignal.askFollower(context);
    }
    try (Transactions transactions = new Transactions(context)) {
      return takeOver(firstLook, transactions);
    }
  }

  /** Only what is read after fencing can be trusted: until then another run could add to it. */
  private MigrationReport takeOver(RunStart firstLook, Transactions transactions) {
    State saved = stateTopic.read();
    if (saved == null) {
      throw request.startAgain(request.stateTopic() + " was deleted while this run started.");
    }
    RunStart runStart = Preflight.inspect(context, saved).after(firstLook);
    if (saved.done()) {
      return Reports.of(context, runStart, saved, true).done(List.of());
    }
    saved.following = false;
    if (!saved.pending.isEmpty()) {
      Step.RESUMING.start(context.progress());
      topicChanges.follow(saved);
      try (TargetWriter writer =
          new TargetWriter(context, transactions, requireNonNull(runStart.target()))) {
        writer.takeOver(saved);
        UnsentBatches unsent = new UnsentBatches(context, runStart, saved);
        new TargetTopic(context, runStart, saved, unsent.totals()).prepare(transactions);
        unsent.writeTo(writer);
      }
      transactions.commit(saved);
    }
    checkLeftovers(runStart, saved);
    if (saved.abortedRecords) {
      warningListener.accept(new MigrationFindings(context, runStart, saved).abortedRecords());
    }
    try (CopyRun copyRun = new CopyRun(context, runStart)) {
      return execute(Pass.prepare(context, runStart, copyRun), transactions);
    }
  }

  private void checkLeftovers(RunStart runStart, State saved) {
    if (saved.targetId == null) {
      return;
    }
    try {
      saved.abortedRecords |=
          new ResumeRules(request, saved)
              .checkLeftovers(requireNonNull(runStart.target()), context.targetCluster().offsets());
    } catch (BadInputException refusal) {
      // Records that a still newer run has committed are not from elsewhere.
      boolean unchanged = Arrays.equals(saved.next(), requireNonNull(stateTopic.read()).next());
      if (unchanged || request.execute()) {
        throw unchanged ? refusal : Transactions.fenced(request, refusal);
      }
    }
  }

  private MigrationReport execute(Pass pass, Transactions transactions) {
    State state = pass.state();
    topicChanges.follow(state);
    if (request.mode() == Request.Mode.FOLLOW) {
      return follow(pass, transactions);
    }
    List<String> faults = pass.run(transactions);
    Reports reports = Reports.of(context, pass.runStart(), state, true);
    pass.refuseDoubts(faults.isEmpty() && reports.doubtfulKeys() > 0);
    CutOver cutOver = new CutOver(context, pass.runStart(), state, transactions);
    if (faults.isEmpty()) {
      faults =
          request.precopy()
              ? cutOver.targetChanges()
              : cutOver.run(
                  pass.target(),
                  leftOff -> reports.outcome(pass.copyRun(), pass.target(), leftOff));
    }
    if (!faults.isEmpty()) {
      return reports.failed(faults, cutOver.groupsMoved(), pass.target());
    }
    return request.precopy() ? reports.precopied(pass) : reports.done(List.of());
  }

  private MigrationReport follow(Pass first, Transactions transactions) {
    Follower.Ending ending;
    try (YieldSignal signal = new YieldSignal(context)) {
      yieldSignal = signal;
      ending =
          new Follower(context, transactions, statusListener, warningListener)
              .follow(first, signal);
    } catch (BadInputException refusal) {
      Follower.resign(context, transactions);
      throw refusal;
    } finally {
      yieldSignal = null;
    }
    Pass last = ending.pass();
    Reports reports = Reports.of(context, last.runStart(), last.state(), false);
    return ending.faults().isEmpty()
        ? reports.precopied(last)
        : reports.failed(ending.faults(), false, last.target());
  }

  private void checkpoint() {
    YieldSignal signal = yieldSignal;
    if (signal != null) {
      signal.checkpoint();
    }
  }
}

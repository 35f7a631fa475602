package dev.kpart.cluster.internal.migrate.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.Step;
import dev.kpart.cluster.internal.migrate.cutover.AddedGroups;
import dev.kpart.cluster.internal.migrate.cutover.StoppedClientsCheck;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.order.Merge;
import dev.kpart.cluster.internal.migrate.order.SplitKeys;
import dev.kpart.cluster.internal.migrate.order.Stages;
import dev.kpart.cluster.internal.migrate.order.Wait;
import dev.kpart.cluster.internal.migrate.plan.HeldSettings;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.plan.SchemeChoice;
import dev.kpart.cluster.internal.migrate.plan.SourceEnds;
import dev.kpart.cluster.internal.migrate.plan.Survey;
import dev.kpart.cluster.internal.migrate.plan.Totals;
import dev.kpart.cluster.internal.migrate.rekey.RekeyPlan;
import dev.kpart.cluster.internal.migrate.rekey.Rekeyer;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Pause;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.spill.PartitionSpools;
import dev.kpart.internal.table.KeyTable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run's share of the copy: worked out with no write of any kind, then carried out. */
public final class CopyRun implements AutoCloseable {
  private final Context context;
  private final RunStart runStart;
  private final Doubts doubts;
  private final Survey survey;
  private final Rekeyer rekeyer;
  private final State state;
  private final PartitionSpools<Wait> waits;
  private final TombstoneClock tombstones;
  private final List<TopicAudit.Group> readers;

  /** Surveys the source, and refuses whatever only its records can show. */
  public CopyRun(Context context, RunStart runStart) {
    this(context, runStart, horizon(context, runStart));
  }

  /** The same, where the source's ends after the settling time are already known. */
  public CopyRun(Context context, RunStart runStart, SourceEnds horizon) {
    Request request = context.request();
    this.context = context;
    this.runStart = runStart;
    this.doubts = new Doubts(context.spillDirectory());
    State saved = runStart.saved();
    if (saved != null) {
      saved.setup = RekeyPlan.withLateSpellings(context, runStart, saved);
    }
    RekeyPlan rekeyPlan =
        saved == null && request.rekey() != null
            ? RekeyPlan.of(context, runStart, request.rekey())
            : null;
    this.rekeyer =
        Rekeyer.of(
            saved != null ? saved.setup : rekeyPlan == null ? null : rekeyPlan.setup(),
            context.options().codecs());
    this.survey = new Survey(context, runStart, horizon, doubts, rekeyer);
    this.tombstones = new TombstoneClock(request, runStart.source());
    StoppedClientsCheck stoppedClients = new StoppedClientsCheck(context, runStart);
    SplitKeys split;
    try (KeyTable table = new KeyTable(context.options(), runStart.groupOffsets())) {
      survey.readKeys(table, request.isFinalRun() ? stoppedClients::checkWhenSettled : () -> {});
      context.sourceCluster().requireUnchanged(runStart.source());
      List<Finding> notes = survey.checkSchemaIds();
      // No producer has placed the new keys, and a catch-up can no longer change the scheme.
      if (request.rekey() != null || request.mode() == Request.Mode.CATCH_UP) {
        readers = List.of();
        state =
            saved != null
                ? saved
                : begin(
                    requireNonNull(rekeyPlan).after(surveyed(), table, runStart.source()), notes);
      } else {
        AuditFacts audit = AuditFacts.of(table);
        readers = AuditWording.report(audit).groups();
        SchemeChoice choice = new SchemeChoice(request, table, audit);
        state =
            saved != null
                ? saved
                : begin(choice.setup(runStart, context.sourceClusterId(), null), notes);
        choice.check(state);
      }
      split = new SplitKeys(state);
      table.visit(split);
    }
    if (request.isFinalRun()) {
      stoppedClients.await();
    }
    tombstones.checkBeforeCopy(state, runStart.ends().written());
    this.waits = survey.order(split, state.sourcePlacer());
    adoptOffsets();
    if (request.mode() == Request.Mode.FINAL) {
      new AddedGroups(context, runStart, state, rekeyer).count();
    }
  }

  public State state() {
    return state;
  }

  public Totals surveyed() {
    return survey.totals();
  }

  /** Returns how the named groups stand in the records that were surveyed. */
  public List<TopicAudit.Group> readers() {
    return readers;
  }

  /** Returns the keys that the survey found doubtful. A copy hands them on. */
  public Doubts doubts() {
    return doubts;
  }

  /** Returns whether every surveyed record is copied, in any order, with no group to follow. */
  public boolean isPlain() {
    return waits.isEmpty() && state.groups.isEmpty();
  }

  /** Returns the groups at whose offsets a precopy stops, short of records that it could copy. */
  public List<String> heldBy() {
    if (!context.request().precopy()) {
      return List.of();
    }
    long[] ends = Offsets.min(runStart.ends().committed(), surveyed().ends);
    long[] limits = Stages.of(state, ends, true).get(0);
    return state.groups.entrySet().stream()
        .filter(
            group ->
                IntStream.range(0, ends.length)
                    .anyMatch(
                        p -> group.getValue().committed[p] == limits[p] && limits[p] < ends[p]))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Copies, and leaves the state to be saved once more. */
  public void copy(Step step, Destination destination) {
    Request request = context.request();
    long[] from = state.next();
    List<long[]> stages = Stages.of(state, runStart.ends().committed(), request.precopy());
    step.start(context.progress(), Offsets.between(from, stages.get(stages.size() - 1)));
    tombstones.begin(state, runStart.ends(), surveyed().tombstones);
    long memory = context.options().memoryBytes() / 4;

    Destination.Round last;
    try (TopicFeed feed =
            new TopicFeed(
                context.sourceCluster(),
                runStart.source(),
                runStart.ends().committed(),
                state.source.stream().mapToInt(partition -> partition.epoch).toArray(),
                memory,
                rekeyer,
                !waits.isEmpty());
        CopiedOffsetsCheck offsetsCheck = survey.offsetsCheck()) {
      Merge merge = new Merge(from, waits, feed, memory);
      try (Copier copier =
          new Copier(context, state, merge, feed, offsetsCheck, destination, batchLimit())) {
        // No state may call a record surveyed before the doubts about it are saved.
        if (!doubts.isEmpty()) {
          doubts.drain(copier::doubt);
          destination.write(state, copier.endRound());
        }
        long[] surveyedTo = survey.ends();
        for (int p = 0; p < from.length; p++) {
          state.source.get(p).surveyedTo = surveyedTo[p];
        }
        feed.beforeFetch(copier::betweenFetches);
        stages.forEach(limits -> merge.copyBelow(limits, copier::copy, copier::doubt));
        last = copier.endRound();
        context.sourceCluster().requireUnchanged(runStart.source());
        if (copier.tombstones() < surveyed().tombstones) {
          tombstones.checkMissing(state, context.sourceCluster().describe(request.source()));
        }
      }
    }
    if (request.precopy()) {
      state.precopied = state.records();
    }
    destination.write(state, last);
    tombstones.advance(state, runStart.ends());
  }

  /** Returns the most bytes that the target takes in a batch, under its own settings. */
  private int batchLimit() {
    String setting = HeldSettings.MESSAGE_BYTES;
    TopicInfo topic = requireNonNullElse(runStart.target(), runStart.model());
    return Stream.of(
            topic.config(setting), state.setup.settings().get(setting), state.held.get(setting))
        .filter(Objects::nonNull)
        .mapToInt(Integer::parseInt)
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  @Override
  public void close() {
    waits.close();
  }

  /**
   * A precopy looks a little further than it copies: a key's older record may still have been on
   * its way to one partition when its newer one reached another.
   */
  private static SourceEnds horizon(Context context, RunStart runStart) {
    if (!context.request().precopy() || !context.request().execute()) {
      return runStart.ends();
    }
    Pause.of(context.request().settle());
    return SourceEnds.of(context.sourceCluster(), runStart.source());
  }

  private State begin(Setup setup, List<Finding> notes) {
    return State.begin(
        setup.withNotes(notes), runStart.source().partitions(), context.request().partitions());
  }

  /** A group that has committed nothing on a partition has read none of it. */
  private void adoptOffsets() {
    state.useGroups(List.copyOf(runStart.commits().keySet()));
    if (state.records() == 0 && !state.done()) {
      for (int p = 0; p < state.source.size(); p++) {
        state.source.get(p).start = runStart.ends().starts()[p];
        state.source.get(p).next = runStart.ends().starts()[p];
      }
    }
    long[] starts = state.ofSource(partition -> partition.start);
    state.groups.forEach(
        (name, group) -> group.committed = Offsets.max(runStart.committed(name), starts));
  }
}

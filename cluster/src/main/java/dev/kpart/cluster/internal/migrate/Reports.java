package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Schemes;
import dev.kpart.cluster.internal.migrate.copy.CopyRun;
import dev.kpart.cluster.internal.migrate.copy.Pass;
import dev.kpart.cluster.internal.migrate.cutover.CatchUp;
import dev.kpart.cluster.internal.migrate.cutover.LateRecords;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.plan.TargetTopic;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateTopic;
import dev.kpart.internal.Words;
import dev.kpart.internal.migrate.MigrateCode;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.migrate.MigrationReport.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes the report of a run, however far it came. */
record Reports(Context context, RunStart runStart, State state, long doubtfulKeys) {
  private static final int MOST_OVERTAKEN_SHOWN = 100;

  /** Reads the saved doubts, as a run that has or has not fenced the others. */
  static Reports of(Context context, RunStart runStart, State state, boolean fenced) {
    return of(context, runStart, state, new Doubts(context.spillDirectory()), fenced);
  }

  static Reports of(
      Context context, RunStart runStart, State state, Doubts unsaved, boolean fenced) {
    new StateTopic(context).readDoubts(fenced, unsaved);
    return new Reports(context, runStart, state, unsaved.drain(context.doubtfulKeys()::add));
  }

  MigrationReport plan(long copied, long remaining, CopyRun copyRun, TargetTopic target) {
    List<Finding> findings = new ArrayList<>(about().beforeRunning());
    findings.addAll(outcome(copyRun, target, target.likelyLeftOff()));
    findings.addAll(staleValues(target));
    Stage stage = context.request().precopy() ? Stage.PRECOPY_PLAN : Stage.PLAN;
    return report(stage, copied + remaining, remaining, copyRun.heldBy(), findings);
  }

  MigrationReport precopied(Pass pass) {
    List<Finding> findings = new ArrayList<>(about().ofTheCopy(doubtfulKeys));
    findings.addAll(about().ofSettingsNotHeld(pass.target().notHeld()));
    findings.addAll(staleValues(pass.target()));
    about().tombstoneDeadline().ifPresent(findings::add);
    boolean followed = context.request().mode() == Request.Mode.FOLLOW;
    // The run that takes over copies the rest, so what held a follower back is no longer news.
    return report(
        followed ? Stage.FOLLOWED : Stage.PRECOPIED,
        state.records(),
        pass.remaining(),
        followed ? List.of() : pass.copyRun().heldBy(),
        findings);
  }

  MigrationReport failed(List<String> faults, boolean groupsMoved, TargetTopic target) {
    Request request = context.request();
    List<Finding> findings = new ArrayList<>();
    findings.add(
        MigrateCode.VERIFICATION_FAILED.error(
            "%s does not hold what was copied to it: %s. %s"
                .formatted(
                    request.target(),
                    Words.list(faults, 3),
                    groupsMoved && !state.groups.isEmpty()
                        ? "The groups had just got offsets there; those on the source are"
                            + " unchanged."
                        : "No group was moved."),
            "Keep using %s. Find out what else wrote to the target or changed its settings, delete the topics %s and %s%s, and start again."
                .formatted(
                    request.source(), request.target(), request.stateTopic(), request.where())));
    findings.addAll(about().ofSettingsNotHeld(target.notHeld()));
    return report(Stage.FAILED, state.records(), 0, List.of(), findings);
  }

  /** Returns what a finished migration has to say, now and on every later run. */
  List<Finding> outcome(CopyRun copyRun, TargetTopic target, Map<String, String> settingsLeftOff) {
    List<Finding> findings = new ArrayList<>(about().ofTheCopy(doubtfulKeys));
    findings.addAll(groups().ofEarlierDamage(copyRun.readers()));
    findings.addAll(about().ofSettingsLeftOff(settingsLeftOff));
    findings.addAll(about().ofSettingsNotHeld(target.notHeld()));
    return findings;
  }

  MigrationReport done(List<Key> overtaken) {
    LateRecords late = LateRecords.count(context, state);
    List<Finding> findings = new ArrayList<>(late.findings(state.setup));
    findings.addAll(about().ofCatchUp(overtaken));
    about().droppedCopies().ifPresent(findings::add);
    findings.addAll(requireNonNull(state.outcome));
    return report(
        Stage.DONE, recordsWithCatchUp(), 0, late.records(), List.of(), overtaken, findings);
  }

  MigrationReport catchUpPlan(CatchUp catchUp) {
    List<Finding> findings = new ArrayList<>();
    catchUp
        .refusal()
        .ifPresent(reason -> findings.add(MigrateCode.CATCH_UP_REFUSED.warning(reason, null)));
    findings.addAll(about().ofCatchUp(catchUp.overtakenKeys()));
    return report(
        Stage.CATCH_UP_PLAN,
        recordsWithCatchUp() + catchUp.lateRecords(),
        catchUp.lateRecords(),
        catchUp.lateRecords(),
        List.of(),
        catchUp.overtakenKeys(),
        findings);
  }

  private List<Finding> staleValues(TargetTopic target) {
    return doubtfulKeys > 0 && target.refusesDoubts()
        ? List.of(MigrationFindings.staleValues(state.setup.target()))
        : List.of();
  }

  private long recordsWithCatchUp() {
    return state.records() + (state.caughtUp == null ? 0 : state.caughtUp.records);
  }

  private MigrationReport report(
      Stage stage, long records, long remaining, List<String> heldBy, List<Finding> findings) {
    return report(stage, records, remaining, 0, heldBy, List.of(), findings);
  }

  private MigrationFindings about() {
    return new MigrationFindings(context, runStart, state);
  }

  private GroupFindings groups() {
    return new GroupFindings(context, runStart, state);
  }

  private MigrationReport report(
      Stage stage,
      long records,
      long remaining,
      long lateRecords,
      List<String> heldBy,
      List<Key> overtaken,
      List<Finding> findings) {
    Setup setup = state.setup;
    List<MigrationReport.Group> groups = new ArrayList<>();
    state.groups.forEach(
        (name, group) ->
            groups.add(new MigrationReport.Group(name, Math.max(0, group.unread), group.replays)));
    List<Finding> all = new ArrayList<>(findings);
    all.addAll(groups().ofPrecopyHeldBy(heldBy));
    all.addAll(context.notes());
    Stream.of(context.sourceCluster(), context.targetCluster())
        .flatMap(cluster -> cluster.notes().stream())
        .distinct()
        .forEach(all::add);
    return new MigrationReport(
        stage,
        setup.source(),
        state.source.size(),
        setup.target(),
        context.request().otherCluster() ? context.targetCluster().stamp().cluster() : null,
        state.target.size(),
        Schemes.named(setup.scheme()),
        setup.windowSuffix(),
        setup.keyLayout(),
        setup.rekeying() == null ? null : setup.rekeying().by(),
        records,
        state.bytes,
        state.precopied,
        remaining,
        heldBy,
        lateRecords,
        state.caughtUp == null ? 0 : state.caughtUp.records,
        state.caughtUp == null ? 0 : state.caughtUp.skipped,
        overtaken.size(),
        overtaken.stream().limit(MOST_OVERTAKEN_SHOWN).toList(),
        stage == Stage.PRECOPIED
            || stage == Stage.DONE
            || (stage == Stage.FOLLOWED && state.unverified() == 0),
        doubtfulKeys,
        state.abortedRecords,
        groups,
        setup.replicationFactor(),
        setup.settings(),
        state.done() ? List.of() : List.copyOf(state.held.keySet()),
        context.request().stateTopic(),
        all);
  }
}

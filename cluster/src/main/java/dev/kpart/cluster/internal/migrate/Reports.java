package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Schemes;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Words;
import dev.kpart.internal.findings.FindingCode;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.migrate.MigrationReport.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes the report of a run, however far it came. */
record Reports(Context context, RunStart runStart, State state, long doubtfulKeys) {
  MigrationReport plan(long copied, long remaining, CopyRun copyRun, TargetTopic target) {
    List<Finding> findings = new ArrayList<>(about().beforeRunning());
    findings.addAll(outcome(copyRun, target, target.likelyLeftOff()));
    Stage stage = context.request().precopy() ? Stage.PRECOPY_PLAN : Stage.PLAN;
    return report(stage, copied + remaining, remaining, 0, copyRun.heldBy(), findings);
  }

  MigrationReport precopied(long remaining, CopyRun copyRun, TargetTopic target) {
    List<Finding> findings = new ArrayList<>(about().ofTheCopy(doubtfulKeys));
    findings.addAll(about().ofSettingsNotHeld(target.notHeld()));
    about().tombstoneDeadline().ifPresent(findings::add);
    return report(
        Stage.PRECOPIED, state.records(), Math.max(0, remaining), 0, copyRun.heldBy(), findings);
  }

  MigrationReport failed(List<String> faults, boolean groupsMoved, TargetTopic target) {
    Request request = context.request();
    List<Finding> findings = new ArrayList<>();
    findings.add(
        FindingCode.VERIFICATION_FAILED.error(
            "%s does not hold what was copied to it: %s. %s"
                .formatted(
                    request.target(),
                    Words.list(faults, 3),
                    groupsMoved && !state.groups.isEmpty()
                        ? "The groups had just got offsets there; those on the source are"
                            + " unchanged."
                        : "No group was moved."),
            "Keep using %s. Find out what else wrote to the target or changed its settings, delete the topics %s and %s, and start again."
                .formatted(request.source(), request.target(), request.stateTopic())));
    findings.addAll(about().ofSettingsNotHeld(target.notHeld()));
    return report(Stage.FAILED, state.records(), 0, 0, List.of(), findings);
  }

  /** Returns what a finished migration has to say, now and on every later run. */
  List<Finding> outcome(CopyRun copyRun, TargetTopic target, Map<String, String> settingsLeftOff) {
    List<Finding> findings = new ArrayList<>(about().ofTheCopy(doubtfulKeys));
    findings.addAll(groups().ofEarlierDamage(copyRun.readers()));
    findings.addAll(about().ofSettingsLeftOff(settingsLeftOff));
    findings.addAll(about().ofSettingsNotHeld(target.notHeld()));
    return findings;
  }

  MigrationReport done() {
    LateRecords late = LateRecords.count(context, state);
    List<Finding> findings = new ArrayList<>(late.findings(state.setup));
    about().droppedCopies().ifPresent(findings::add);
    findings.addAll(requireNonNull(state.outcome));
    return report(Stage.DONE, state.records(), 0, late.records(), List.of(), findings);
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
      List<Finding> findings) {
    Setup setup = state.setup;
    List<MigrationReport.Group> groups = new ArrayList<>();
    state.groups.forEach(
        (name, group) -> groups.add(new MigrationReport.Group(name, group.unread, group.replays)));
    List<Finding> all = new ArrayList<>(findings);
    all.addAll(groups().ofPrecopyHeldBy(heldBy));
    all.addAll(context.connection().notes());
    return new MigrationReport(
        stage,
        setup.source(),
        state.source.size(),
        setup.target(),
        state.target.size(),
        Schemes.named(setup.scheme()),
        setup.windowSuffix(),
        setup.keyLayout(),
        records,
        state.bytes,
        state.precopied,
        remaining,
        heldBy,
        lateRecords,
        stage == Stage.PRECOPIED || stage == Stage.DONE,
        doubtfulKeys,
        state.abortedRecords,
        groups,
        setup.replicationFactor(),
        setup.settings(),
        stage == Stage.DONE ? List.of() : List.copyOf(state.held.keySet()),
        context.request().stateTopic(),
        all);
  }
}

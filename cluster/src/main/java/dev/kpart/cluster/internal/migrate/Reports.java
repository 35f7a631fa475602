package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Schemes;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.TopicAudit;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.migrate.MigrationReport.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes the report of a run, however far it came. */
record Reports(Context context, Situation situation, State state, long doubtfulKeys) {

  MigrationReport plan(long copied, long remaining, List<TopicAudit.Group> readers) {
    List<Finding> findings = new ArrayList<>(about().beforeRunning());
    findings.addAll(about().ofTheCopy(doubtfulKeys));
    findings.addAll(about().ofReaders(readers));
    // How large the partitions will be is not known until they are written.
    findings.addAll(
        about()
            .ofSettingsLeftOff(
                HeldSettings.unsafeToRestore(state, System.currentTimeMillis(), () -> 0L)));
    Stage stage = context.request().precopy() ? Stage.PRECOPY_PLAN : Stage.PLAN;
    return report(stage, copied + remaining, remaining, findings);
  }

  MigrationReport precopied(long remaining) {
    List<Finding> findings = new ArrayList<>(about().ofTheCopy(doubtfulKeys));
    about().tombstoneDeadline().ifPresent(findings::add);
    return report(Stage.PRECOPIED, state.records(), Math.max(0, remaining), findings);
  }

  MigrationReport failed(List<String> faults) {
    Request request = context.request();
    Finding failure =
        Finding.error(
            "verification-failed",
            "%s does not hold what was copied to it: %s."
                .formatted(request.target(), Words.list(faults, 3)),
            ("Keep using %s. Find out what else wrote to the target or changed its settings, delete"
                    + " the topics %s and %s, and start again.")
                .formatted(request.source(), request.target(), request.stateTopic()));
    return report(Stage.FAILED, state.records(), 0, List.of(failure));
  }

  /** Returns what a finished migration has to say, now and on every later run. */
  List<Finding> outcome(Map<String, String> settingsLeftOff, List<TopicAudit.Group> readers) {
    List<Finding> findings = new ArrayList<>(about().ofTheCopy(doubtfulKeys));
    findings.addAll(about().ofReaders(readers));
    findings.addAll(about().ofSettingsLeftOff(settingsLeftOff));
    return findings;
  }

  MigrationReport done() {
    List<Finding> findings = new ArrayList<>(requireNonNull(state.outcome));
    about().writtenSince().ifPresent(findings::add);
    return report(Stage.DONE, state.records(), 0, findings);
  }

  private MigrationFindings about() {
    return new MigrationFindings(context, situation, state);
  }

  private MigrationReport report(
      Stage stage, long records, long remaining, List<Finding> findings) {
    Setup setup = state.setup;
    List<MigrationReport.Group> groups = new ArrayList<>();
    state.groups.forEach(
        (name, group) -> groups.add(new MigrationReport.Group(name, group.unread, group.replays)));
    return new MigrationReport(
        stage,
        setup.source(),
        state.source.size(),
        setup.target(),
        state.target.size(),
        Schemes.named(setup.scheme()),
        setup.windowSuffix(),
        records,
        state.bytes,
        state.precopied,
        remaining,
        stage == Stage.PRECOPIED || stage == Stage.DONE,
        doubtfulKeys,
        state.abortedRecords,
        groups,
        setup.replicationFactor(),
        setup.settings(),
        stage == Stage.DONE ? List.of() : List.copyOf(state.held.keySet()),
        context.request().stateTopic(),
        findings);
  }
}

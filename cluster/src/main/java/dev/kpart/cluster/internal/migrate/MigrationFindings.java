package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.copy.TombstoneClock;
import dev.kpart.cluster.internal.migrate.cutover.StoppedClientsCheck;
import dev.kpart.cluster.internal.migrate.plan.MessageFormat;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.groups.StreamsApplication;
import dev.kpart.internal.migrate.MigrateCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.Uuid;

/** What the user must know about a migration. */
public record MigrationFindings(Context context, RunStart runStart, State state) {

  /** Returns what would stop the run, or could. */
  List<Finding> beforeRunning() {
    List<Finding> findings = new ArrayList<>();
    TopicInfo source = runStart.source();
    if (!context.request().precopy()) {
      List<String> active =
          context.groupsOnEachCluster().stream()
              .flatMap(groups -> groups.active().stream())
              .distinct()
              .toList();
      if (!active.isEmpty()) {
        findings.add(
            MigrateCode.GROUP_ACTIVE.warning(
                "Group " + GroupNotes.shown(active) + " is active, so its counts will change.",
                "Stop it before the final run."));
      }
      if (runStart.ends().hasOpenTransaction()
          || new StoppedClientsCheck(context, runStart).sourceGrew()) {
        findings.add(
            MigrateCode.SOURCE_ACTIVE.warning(
                source.name() + " is being written.",
                Prose.of(
                    "Stop its producers before the final run; %s %s copies while they run.",
                    Flag.PRECOPY, Flag.FOLLOW)));
      }
    }
    if (source.isCompacted() && source.tombstoneMillis() != null && context.request().precopy()) {
      findings.add(
          MigrateCode.TOMBSTONE_DEADLINE.info(
              "Each run must follow the one before within delete.retention.ms, which is %s."
                  .formatted(Words.duration(requireNonNull(source.tombstoneMillis()))),
              null));
    }
    if (Arrays.stream(runStart.ends().starts()).anyMatch(start -> start > 0)
        && String.valueOf(source.config("cleanup.policy")).contains("delete")) {
      findings.add(
          MigrateCode.SOURCE_EXPIRES.info(
              ("%s drops its oldest records. If it drops one that is not yet copied, the migration"
                      + " must start again.")
                  .formatted(source.name()),
              null));
    }
    return findings;
  }

  List<Finding> ofTheCopy(long doubtfulKeys) {
    List<Finding> findings = new ArrayList<>(state.setup.notes());
    String target = state.setup.target();
    if (state.abortedRecords) {
      findings.add(abortedRecords());
    }
    if (doubtfulKeys > 0) {
      findings.add(
          AuditCode.DOUBTFUL_KEYS.warning(
              ("The order of %s cannot be known: their records lie in several partitions, and the"
                      + " timestamps do not settle it.")
                  .formatted(Words.count(doubtfulKeys, "key")),
              Prose.of(
                  "%s to list them, and check their latest values.",
                  Flag.KEYS_OUT.to("FILE").after("Add"))));
    }
    findings.addAll(new GroupFindings(context, runStart, state).ofReaders());
    if (StreamsApplication.isInternal(state.setup.source())
        && !target.equals(state.setup.source())) {
      findings.add(
          MigrateCode.STREAMS_TOPIC.warning(
              "Kafka Streams makes the name %s from its application.id and topology, so the application will never read %s."
                  .formatted(state.setup.source(), target),
              "Keep the application stopped, and give the copy that name: once this is done, delete %s and migrate %s back to it. The application's input topics need %s too."
                  .formatted(
                      state.setup.source(),
                      target,
                      Words.count(state.target.size(), "partition"))));
    }
    if (!runStart.source().hasId() || Uuid.ZERO_UUID.toString().equals(state.targetId)) {
      findings.add(
          MigrateCode.NO_TOPIC_IDS.warning(
              (context.request().otherCluster() ? "One of the clusters" : "This cluster")
                  + " gives topics no ids, so one that is deleted, created again and refilled"
                  + " during the migration can pass for the same.",
              "Let nothing else manage the two topics until it is done."));
    }
    if (!MessageFormat.forTransactions(runStart.model()).isEmpty()) {
      findings.add(
          MigrateCode.MESSAGE_FORMAT.info(
              "The message format of %s is too old for producer ids, so %s has a newer one. Brokers convert it for clients from before Kafka 0.11."
                  .formatted(state.setup.source(), target),
              null));
    }
    if (state.nullKeys > 0) {
      findings.add(
          AuditCode.NULL_KEYS.info(
              "%s no key. Those of partition p go, in order, to partition p mod %s."
                  .formatted(
                      Words.count(state.nullKeys, "record", "has", "have"), state.target.size()),
              null));
    }
    if (state.untimedRecords > 0) {
      findings.add(
          MigrateCode.UNTIMED_RECORDS.info(
              Words.count(state.untimedRecords, "record", "has", "have")
                  + " no timestamp in the source, and the time of the migration's start in the"
                  + " target.",
              null));
    }
    return findings;
  }

  List<Finding> ofCatchUp(List<Key> overtaken) {
    List<Finding> findings = new ArrayList<>();
    if (!overtaken.isEmpty()) {
      findings.add(
          MigrateCode.OVERTAKEN_KEYS.warning(
              "Since the cut-over, %s has received %s of the late records: %s. %s"
                  .formatted(
                      state.setup.target(),
                      Words.count(overtaken.size(), "key"),
                      Words.list(overtaken.stream().map(Key::quoted).toList(), 10),
                      context.request().overtaken() == Request.Overtaken.SKIP
                          ? "Their late records are skipped."
                          : "Their late records land after newer ones."),
              Prose.of("%s lists them all.", Flag.KEYS_OUT.to("FILE"))));
    }
    State.CaughtUp caughtUp = state.caughtUp;
    if (caughtUp == null) {
      return findings;
    }
    if (caughtUp.skipped > 0) {
      findings.add(
          MigrateCode.LATE_RECORDS_SKIPPED.warning(
              "%s skipped on request, and only %s has them."
                  .formatted(
                      Words.count(caughtUp.skipped, "late record", "was", "were"),
                      state.setup.source()),
              null));
    }
    if (caughtUp.expired > 0) {
      findings.add(
          MigrateCode.LATE_RECORDS.error(
              "Up to %s deleted from %s before a catch-up could copy them."
                  .formatted(
                      Words.count(caughtUp.expired, "late record", "was", "were"),
                      state.setup.source()),
              "Have their producer send them again."));
    }
    if (state.abortedRecords
        && !MigrateCode.ABORTED_RECORDS.isAmong(requireNonNull(state.outcome))) {
      findings.add(abortedRecords());
    }
    return findings;
  }

  Finding abortedRecords() {
    String setting = "every consumer of the target:\n  isolation.level=read_committed";
    return MigrateCode.ABORTED_RECORDS.warning(
        "An interrupted run of an earlier kpart %s aborted records in %s. A read_uncommitted reader, which is Java's default, gets them as duplicates, out of order."
            .formatted(state.caughtUp == null ? "left" : "may have left", state.setup.target()),
        state.done() || context.request().mode() == Request.Mode.CATCH_UP
            ? "Set on " + setting
            : "Until the cut-over it costs only time to start again: delete %s and %s%s. Otherwise set on %s"
                .formatted(
                    state.setup.target(),
                    context.request().stateTopic(),
                    context.request().where(),
                    setting));
  }

  public static Finding staleValues(String target) {
    return MigrateCode.STALE_VALUE_RISK.warning(
        "%s is compacted, and the order of some keys cannot be known, so a stale value could be the one that lasts. The final run refuses until you choose."
            .formatted(target),
        Prose.of(
            "List the keys with %s and no %s. Then %s, and write their right values again after the"
                + " cut-over.",
            Flag.KEYS_OUT.to("FILE"), Flag.EXECUTE, Flag.ACCEPT_DOUBTFUL.after("add")));
  }

  /** Only a warning, since the target's own retention does this in time. */
  Optional<Finding> droppedCopies() {
    TopicInfo target = runStart.target();
    if (target == null) {
      return Optional.empty();
    }
    long dropped =
        Offsets.between(
            state.ofTarget(p -> p.start),
            Offsets.min(
                state.ofTarget(p -> p.end), context.targetCluster().offsets().starts(target)));
    return dropped == 0
        ? Optional.empty()
        : Optional.of(
            MigrateCode.COPIES_DROPPED.warning(
                "Since it was verified, %s has dropped up to %s of those copied to it, by retention or by deletion."
                    .formatted(
                        target.name(), Words.count(Math.min(dropped, state.records()), "record")),
                "If they are still needed, do not delete %s.".formatted(state.setup.source())));
  }

  List<Finding> ofSettingsNotHeld(Map<String, String> reasons) {
    if (reasons.isEmpty()) {
      return List.of();
    }
    boolean compaction = reasons.keySet().stream().anyMatch(name -> name.contains("compaction"));
    String message =
        "The cluster does not let kpart override %s on %s (%s)."
            .formatted(
                Words.list(List.copyOf(reasons.keySet())),
                state.setup.target(),
                reasons.values().iterator().next());
    return List.of(
        compaction
            ? MigrateCode.SETTING_NOT_HELD.warning(
                message
                    + " If the target is compacted before it is read back, its verification fails.",
                "Copy it in one go, or in precopies that follow each other closely.")
            : MigrateCode.SETTING_NOT_HELD.info(
                message + " The copy goes without, and is verified as always.", null));
  }

  List<Finding> ofSettingsLeftOff(Map<String, String> reasons) {
    List<Finding> findings = new ArrayList<>();
    reasons.forEach(
        (name, reason) -> {
          String value = requireNonNull(state.held.get(name));
          String setting = name + "=" + (value.contains(",") ? "[" + value + "]" : value);
          findings.add(
              MigrateCode.SETTING_LEFT_OFF.warning(
                  "%s is not restored on %s: %s.".formatted(setting, state.setup.target(), reason),
                  ("Once that is no loss:\n kafka-configs.sh --bootstrap-server BROKER --alter \\\n"
                          + "   --topic %s --add-config %s")
                      .formatted(state.setup.target(), Words.shellWord(setting))));
        });
    return findings;
  }

  Optional<Finding> tombstoneDeadline() {
    long deadline = new TombstoneClock(context.request(), runStart.source()).deadline(state);
    return deadline == Long.MAX_VALUE
        ? Optional.empty()
        : Optional.of(
            MigrateCode.TOMBSTONE_DEADLINE.warning(
                "Tombstones that are not yet copied may expire from %s after %s."
                    .formatted(state.setup.source(), Words.time(Instant.ofEpochMilli(deadline))),
                "Run the next precopy or the final run well before then."));
  }
}

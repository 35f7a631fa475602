package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Words;
import dev.kpart.internal.findings.FindingCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the user must know about a migration. */
record MigrationFindings(Context context, RunStart runStart, State state) {

  /** Returns what would stop the run, or could. */
  List<Finding> beforeRunning() {
    List<Finding> findings = new ArrayList<>();
    TopicInfo source = runStart.source();
    if (!context.request().precopy()) {
      List<String> active = context.groups().active();
      if (!active.isEmpty()) {
        findings.add(
            FindingCode.GROUP_ACTIVE.warning(
                "Group " + NamedGroups.shown(active) + " is active, so its counts will change.",
                "Stop it before the final run."));
      }
      if (runStart.ends().hasOpenTransaction()
          || new StoppedClientsCheck(context, runStart).sourceGrew()) {
        findings.add(
            FindingCode.SOURCE_ACTIVE.warning(
                source.name() + " is being written.",
                "Stop its producers before the final run; --precopy copies while they run."));
      }
    }
    if (Boolean.TRUE.equals(source.compacted())
        && source.tombstoneMillis() != null
        && context.request().precopy()) {
      findings.add(
          FindingCode.TOMBSTONE_DEADLINE.info(
              "Each run must follow the one before within delete.retention.ms, which is %s."
                  .formatted(Words.duration(requireNonNull(source.tombstoneMillis()))),
              null));
    }
    if (Arrays.stream(runStart.ends().starts()).anyMatch(start -> start > 0)
        && String.valueOf(source.config("cleanup.policy")).contains("delete")) {
      findings.add(
          FindingCode.SOURCE_EXPIRES.info(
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
      findings.add(
          FindingCode.ABORTED_RECORDS.warning(
              ("An interrupted run left aborted records in %s. A read_uncommitted reader, which is"
                      + " Java's default, gets them as duplicates, out of order.")
                  .formatted(target),
              "Set on every consumer of the target:\n isolation.level=read_committed"));
    }
    if (doubtfulKeys > 0) {
      findings.add(
          FindingCode.DOUBTFUL_KEYS.warning(
              ("The order of %s cannot be known: their records lie in several partitions, and the"
                      + " timestamps do not settle it.")
                  .formatted(Words.count(doubtfulKeys, "key")),
              "Add --keys-out FILE to list them, and check their latest values."));
    }
    findings.addAll(new GroupFindings(context, runStart, state).ofReaders());
    if (!runStart.source().hasId()) {
      findings.add(
          FindingCode.NO_TOPIC_IDS.warning(
              "This cluster gives topics no ids, so one that is deleted, created again and refilled"
                  + " during the migration can pass for the same.",
              "Let nothing else manage the two topics until it is done."));
    }
    if (!MessageFormat.forTransactions(runStart.source()).isEmpty()) {
      findings.add(
          FindingCode.MESSAGE_FORMAT.info(
              "The message format of %s is too old for transactions, so %s has a newer one. Brokers convert it for clients from before Kafka 0.11."
                  .formatted(state.setup.source(), target),
              null));
    }
    if (state.nullKeys > 0) {
      findings.add(
          FindingCode.NULL_KEYS.info(
              "%s no key. Those of partition p go, in order, to partition p mod %s."
                  .formatted(
                      Words.count(state.nullKeys, "record", "has", "have"), state.target.size()),
              null));
    }
    if (state.untimedRecords > 0) {
      findings.add(
          FindingCode.UNTIMED_RECORDS.info(
              Words.count(state.untimedRecords, "record", "has", "have")
                  + " no timestamp in the source, and the time of the copy in the target.",
              null));
    }
    return findings;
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
            Offsets.min(state.ofTarget(p -> p.end), context.topics().starts(target)));
    return dropped == 0
        ? Optional.empty()
        : Optional.of(
            FindingCode.COPIES_DROPPED.warning(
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
            ? FindingCode.SETTING_NOT_HELD.warning(
                message
                    + " If the target is compacted before it is read back, its verification fails.",
                "Copy it in one go, or in precopies that follow each other closely.")
            : FindingCode.SETTING_NOT_HELD.info(
                message + " The copy goes without, and is verified as always.", null));
  }

  List<Finding> ofSettingsLeftOff(Map<String, String> reasons) {
    List<Finding> findings = new ArrayList<>();
    reasons.forEach(
        (name, reason) -> {
          String value = requireNonNull(state.held.get(name));
          String setting = name + "=" + (value.contains(",") ? "[" + value + "]" : value);
          findings.add(
              FindingCode.SETTING_LEFT_OFF.warning(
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
            FindingCode.TOMBSTONE_DEADLINE.warning(
                "Tombstones that are not yet copied may expire from %s after %s."
                    .formatted(state.setup.source(), Words.time(Instant.ofEpochMilli(deadline))),
                "Run the next precopy or the final run well before then."));
  }
}

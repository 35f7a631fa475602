package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.TopicAudit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the user must know about a migration. */
record MigrationFindings(Context context, Situation situation, State state) {

  /** Returns what would stop the run, or could. */
  List<Finding> beforeRunning() {
    List<Finding> findings = new ArrayList<>();
    TopicInfo source = situation.source();
    if (!context.request().precopy()) {
      List<String> active = context.groups().active();
      if (!active.isEmpty()) {
        findings.add(
            Finding.warning(
                "group-active",
                "Group " + Words.list(active, 5) + " is active, so its counts will change.",
                "Stop it before the final run."));
      }
      if (situation.ends().hasOpenTransaction() || new Stillness(context, situation).sourceGrew()) {
        findings.add(
            Finding.warning(
                "source-active",
                source.name() + " is being written.",
                "Stop its producers before the final run; --precopy copies while they run."));
      }
    }
    if (Boolean.TRUE.equals(source.compacted()) && context.request().precopy()) {
      findings.add(
          Finding.info(
              "tombstone-deadline",
              "Each run must follow the one before within delete.retention.ms, which is %s."
                  .formatted(Words.duration(requireNonNull(source.tombstoneMillis()))),
              null));
    }
    if (Arrays.stream(situation.ends().starts()).anyMatch(start -> start > 0)
        && String.valueOf(source.config("cleanup.policy")).contains("delete")) {
      findings.add(
          Finding.info(
              "source-expires",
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
          Finding.warning(
              "aborted-records",
              ("An interrupted run left aborted records in %s. A read_uncommitted reader, which is"
                      + " Java's default, gets them as duplicates, out of order.")
                  .formatted(target),
              "Set on every consumer of the target:\n isolation.level=read_committed"));
    }
    if (doubtfulKeys > 0) {
      findings.add(
          Finding.warning(
              "doubtful-keys",
              ("The order of %s cannot be known: their records lie in several partitions, and the"
                      + " timestamps do not settle it.")
                  .formatted(Words.count(doubtfulKeys, "key")),
              "Add --keys-out FILE to list them, and check their latest values."));
    }
    List<String> unnamed = context.groups().unnamed(situation.source());
    if (!unnamed.isEmpty()) {
      findings.add(
          Finding.warning(
              "unnamed-groups",
              ("Not named, so not moved: group %s. Without offsets on %s a group starts where"
                      + " auto.offset.reset says, by default at the end.")
                  .formatted(
                      Words.list(unnamed.stream().map(NamedGroups::shown).toList(), 20), target),
              situation.saved() == null && !context.request().execute()
                  ? "Add --group for each one that is still in use."
                  : "Let each read the source to its end, then start it at the target's end before"
                      + " any producer writes there."));
    }
    if (state.nullKeys > 0) {
      findings.add(
          Finding.info(
              "null-keys",
              "%s no key. Those of partition p go, in order, to partition p mod %s."
                  .formatted(
                      Words.count(state.nullKeys, "record", "has", "have"), state.target.size()),
              null));
    }
    if (state.untimedRecords > 0) {
      findings.add(
          Finding.info(
              "untimed-records",
              Words.count(state.untimedRecords, "record", "has", "have")
                  + " no timestamp in the source, and the time of the copy in the target.",
              null));
    }
    return findings;
  }

  List<Finding> ofReaders(List<TopicAudit.Group> readers) {
    return readers.stream()
        .filter(group -> group.reorderedKeys() > 0)
        .map(
            group ->
                Finding.warning(
                    "already-reordered",
                    "Group %s has already read at least %s out of order in %s. It does not get all that it has read again, so state built from those records can stay wrong."
                        .formatted(
                            NamedGroups.shown(group.group()),
                            Words.count(group.reorderedKeys(), "key"),
                            state.setup.source()),
                    "If it keeps state, reset it to the start of %s before it runs there."
                        .formatted(state.setup.target())))
        .toList();
  }

  List<Finding> ofSettingsLeftOff(Map<String, String> reasons) {
    List<Finding> findings = new ArrayList<>();
    reasons.forEach(
        (name, reason) -> {
          String value = requireNonNull(state.held.get(name));
          String setting = name + "=" + (value.contains(",") ? "[" + value + "]" : value);
          findings.add(
              Finding.warning(
                  "setting-left-off",
                  "%s is not restored on %s: %s.".formatted(setting, state.setup.target(), reason),
                  ("Once that is no loss:\n kafka-configs.sh --bootstrap-server BROKER --alter \\\n"
                          + "   --topic %s --add-config %s")
                      .formatted(state.setup.target(), Words.shellWord(setting))));
        });
    return findings;
  }

  Optional<Finding> tombstoneDeadline() {
    long deadline = new TombstoneClock(context.request(), situation.source()).deadline(state);
    return deadline == Long.MAX_VALUE
        ? Optional.empty()
        : Optional.of(
            Finding.warning(
                "tombstone-deadline",
                "Tombstones that are not yet copied may expire from %s after %s."
                    .formatted(state.setup.source(), Words.time(Instant.ofEpochMilli(deadline))),
                "Run the next precopy or the final run well before then."));
  }

  Optional<Finding> writtenSince() {
    long[] next = state.ofSource(partition -> partition.next);
    long[] ends = situation.ends().written();
    long offsets = Offsets.between(Arrays.copyOf(next, ends.length), ends);
    return offsets == 0
        ? Optional.empty()
        : Optional.of(
            Finding.warning(
                "written-since",
                "Up to %s reached %s after the migration, and not %s."
                    .formatted(
                        Words.count(offsets, "record"), state.setup.source(), state.setup.target()),
                "Find the producer that still writes there."));
  }
}

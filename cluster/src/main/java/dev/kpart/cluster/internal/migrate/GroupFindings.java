package dev.kpart.cluster.internal.migrate;

import dev.kpart.Finding;
import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.cluster.internal.migrate.cutover.CommitMetadata;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.migrate.MigrateCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the user must know about the groups that read a migration's source. */
record GroupFindings(Context context, RunStart runStart, State state) {
  /** Returns what there is to say of the groups that move, and of those that stay behind. */
  List<Finding> ofReaders() {
    List<Finding> findings = new ArrayList<>();
    // Without a wait: a group whose commit is pending reads the topic either way.
    List<ReadingGroup> readers =
        new GroupObserver(context.sourceCluster())
            .readers(runStart.source(), Duration.ZERO, new ArrayList<>());
    List<String> unnamed =
        readers.stream()
            .filter(reader -> !state.groups.containsKey(reader.group()) && canMove(reader))
            .map(ReadingGroup::shown)
            .toList();
    List<String> unmovable =
        readers.stream().filter(reader -> !canMove(reader)).map(ReadingGroup::shown).toList();
    String target = state.setup.target();
    String drain =
        "Let each read the source to its end, then start it at the target's end before any producer"
            + " writes there.";
    if (!unnamed.isEmpty()) {
      findings.add(
          MigrateCode.UNNAMED_GROUPS.warning(
              "Not named, so not moved: group %s. Without offsets on %s a group starts where auto.offset.reset says, by default at the end."
                  .formatted(Words.list(unnamed, 20), target),
              context.request().isFinalRun()
                  ? drain
                  : Prose.of(
                      "%s for each one that is still in use, or %s.",
                      Flag.GROUP.after("Add"), Flag.ALL_GROUPS)));
    }
    if (!unmovable.isEmpty()) {
      findings.add(
          MigrateCode.UNMOVABLE_GROUPS.warning(
              "kpart cannot move this kind of group, so it gets no offsets on %s: %s."
                  .formatted(target, Words.list(unmovable, 20)),
              drain));
    }
    readers.forEach(reader -> reader.streamsWarning().ifPresent(findings::add));
    findings.addAll(ofMetadata());
    return findings;
  }

  List<Finding> ofEarlierDamage(List<TopicAudit.Group> readers) {
    return readers.stream()
        .filter(group -> group.reorderedKeys() > 0)
        .map(
            group ->
                MigrateCode.ALREADY_REORDERED.warning(
                    "Group %s has already read at least %s out of order in %s. It does not get all that it has read again, so state built from those records can stay wrong."
                        .formatted(
                            GroupNotes.shown(group.group()),
                            Words.count(group.reorderedKeys(), "key"),
                            state.setup.source()),
                    "If it keeps state, reset it to the start of %s before it runs there."
                        .formatted(state.setup.target())))
        .toList();
  }

  /** Returns why a precopy stops short, and whether to repeat it can help. */
  List<Finding> ofPrecopyHeldBy(List<String> groups) {
    if (groups.isEmpty()) {
      return List.of();
    }
    List<String> active = context.groups().active();
    List<String> idle = groups.stream().filter(group -> !active.contains(group)).toList();
    String message =
        "A precopy stops at the offsets of group %s, so that it need not replay."
            .formatted(GroupNotes.shown(groups));
    return List.of(
        idle.isEmpty()
            ? MigrateCode.PRECOPY_HELD.info(
                message + " The next one copies more only if that has read on.", null)
            : MigrateCode.PRECOPY_HELD.warning(
                message
                    + " Group %s has no members, and until it reads on, another precopy gets no further."
                        .formatted(GroupNotes.shown(idle)),
                "Start its consumers, or leave the rest to the final run, which then takes"
                    + " longer."));
  }

  private List<Finding> ofMetadata() {
    List<String> groups =
        runStart.commits().entrySet().stream()
            .filter(
                group -> CommitMetadata.staysBehind(group.getValue(), runStart.ends().committed()))
            .map(Map.Entry::getKey)
            .toList();
    return groups.isEmpty()
        ? List.of()
        : List.of(
            MigrateCode.COMMIT_METADATA.warning(
                "Group %s commits metadata that may describe the partitions of %s, so its offsets on %s get none."
                    .formatted(
                        GroupNotes.shown(groups), state.setup.source(), state.setup.target()),
                "If it lists records that are finished, as a parallel consumer's does, those are"
                    + " processed again unless the group drains the source first."));
  }

  private static boolean canMove(ReadingGroup reader) {
    return reader.snapshot().kind().isConsumerGroup();
  }
}

package dev.kpart.cluster.internal.migrate.plan;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateTopic;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.groups.GroupNotes;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Works out which groups --all-groups stands for in this run. */
public final class AllGroups {
  private AllGroups() {}

  /** Returns the named groups and every consumer group with offsets on the source. */
  public static List<String> of(Context context) {
    List<Finding> notes = context.notes();
    Set<String> groups = new TreeSet<>(context.request().groups());
    State saved = new StateTopic(context).peek();
    if (saved != null && saved.done()) {
      return List.copyOf(groups);
    }
    Connection cluster = context.sourceCluster();
    new GroupObserver(cluster)
        .readers(cluster.describe(context.request().source()), Duration.ZERO, notes).stream()
            .filter(
                reader ->
                    reader.snapshot().kind().isConsumerGroup()
                        && (!reader.positions().isEmpty() || reader.hasPendingOffsets()))
            .forEach(reader -> groups.add(reader.group()));
    notes.removeIf(note -> !GroupCode.GROUP_SKIPPED.is(note));
    List<String> gone =
        saved == null
            ? List.of()
            : saved.groups.keySet().stream().filter(group -> !groups.contains(group)).toList();
    if (!gone.isEmpty()) {
      notes.add(
          GroupCode.GROUP_SKIPPED.warning(
              "Group %s no longer shows offsets on the source, and so is not moved."
                  .formatted(GroupNotes.shown(gone)),
              null));
    }
    return List.copyOf(groups);
  }
}

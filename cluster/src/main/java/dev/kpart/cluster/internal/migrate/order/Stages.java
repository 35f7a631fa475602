package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.state.State;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Where to pause the copy so that groups replay little. If all that a group has read is copied
 * before anything else, it resumes exactly between the two and replays nothing.
 *
 * <p>With groups at (5, 9) and (7, 8), the stages end at (5, 8), (5, 9), (7, 9) and the end: the
 * first group replays nothing, and the second at most the record at offset 8.
 */
public final class Stages {
  private Stages() {}

  /** Returns the offsets at which each stage ends. A precopy has only the first. */
  public static List<long[]> of(State state, long[] ends, boolean precopy) {
    List<long[]> groups =
        state.groups.values().stream()
            .map(group -> Offsets.min(group.committed, ends))
            .sorted(Comparator.comparingLong(offsets -> Arrays.stream(offsets).sum()))
            .toList();
    long[] limit = groups.stream().reduce(ends, Offsets::min);
    List<long[]> stages = new ArrayList<>(List.of(limit));
    if (!precopy) {
      for (long[] group : groups) {
        limit = Offsets.max(limit, group);
        stages.add(limit);
      }
      stages.add(ends);
    }
    return stages;
  }
}

package dev.kpart.internal.grow;

import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.producers.ProducerStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Tells what still stands in the way of a growth in place. */
public final class Readiness {
  private Readiness() {}

  /**
   * Returns what the adding of partitions must wait for, besides a topic that is only settling.
   *
   * @param unread the partitions on which a group has a committed record to read
   */
  public static List<Obstacle> toAdd(
      GrowthSnapshot seen, ProducerStatus producers, Function<ReadingGroup, List<Integer>> unread) {
    List<Obstacle> obstacles = new ArrayList<>();
    Obstacle.producers(producers).ifPresent(obstacles::add);
    if (seen.offsets().ends().hidden() > 0) {
      obstacles.add(
          Obstacle.openTransaction(seen.offsets().ends().heldPartitions().boxed().toList()));
    }
    for (ReadingGroup group : seen.groups()) {
      if (group.hasPendingOffsets()) {
        obstacles.add(Obstacle.pendingOffsets(group));
      } else if (producers.kind() != ProducerStatus.Kind.WRITING) {
        notDrained(seen, group, unread).or(() -> Obstacle.members(group)).ifPresent(obstacles::add);
      }
    }
    return obstacles;
  }

  /**
   * Returns what must end before the groups can be given the offsets that an earlier run left out.
   */
  public static List<Obstacle> toFinish(GrowthSnapshot seen) {
    return seen.groups().stream()
        .filter(group -> !seen.missingOffsets(group, OptionalInt.empty()).isEmpty())
        .flatMap(group -> Obstacle.members(group).stream())
        .toList();
  }

  private static Optional<Obstacle> notDrained(
      GrowthSnapshot seen, ReadingGroup group, Function<ReadingGroup, List<Integer>> unread) {
    if (group.isShareGroup()) {
      return Optional.empty();
    }
    long[] next = seen.firstUnread(group);
    List<Integer> pastEnd =
        IntStream.range(0, next.length)
            .filter(p -> next[p] > seen.offsets().written()[p])
            .boxed()
            .toList();
    if (!pastEnd.isEmpty()) {
      return Optional.of(Obstacle.pastEnd(group, pastEnd));
    }
    List<Integer> behind = unread.apply(group);
    List<Integer> neverRead = seen.withoutOffset(group).stream().filter(behind::contains).toList();

    if (!neverRead.isEmpty()) {
      return Optional.of(Obstacle.noOffset(group, neverRead));
    }
    return behind.isEmpty() ? Optional.empty() : Optional.of(Obstacle.behind(group));
  }
}

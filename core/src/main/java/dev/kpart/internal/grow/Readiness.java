package dev.kpart.internal.grow;

import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.producers.ProducerStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Tells what still stands in the way of a growth in place. */
public final class Readiness {
  private Readiness() {}

  /**
   * Returns what the adding of partitions must wait for, besides a topic that is only settling.
   *
   * @param reachesRunning whether groups that have members can be given offsets
   * @param unread the partitions on which a group has a committed record to read
   */
  public static List<Obstacle> toAdd(
      GrowthSnapshot seen,
      ProducerStatus producers,
      boolean reachesRunning,
      Function<ReadingGroup, List<Integer>> unread) {
    List<Obstacle> obstacles = new ArrayList<>();
    Obstacle.producers(producers).ifPresent(obstacles::add);
    obstacles.addAll(
        producers.kind() == ProducerStatus.Kind.WRITING
            ? ofGroups(seen, group -> Optional.empty())
            : toDrain(seen, reachesRunning, unread));
    return obstacles;
  }

  /** The same once nothing is being written. */
  public static List<Obstacle> toDrain(
      GrowthSnapshot seen, boolean reachesRunning, Function<ReadingGroup, List<Integer>> unread) {
    return ofGroups(
        seen, group -> notDrained(seen, group, unread).or(() -> mustStop(group, reachesRunning)));
  }

  /** Returns the groups whose consumers cannot keep running. */
  public static List<Obstacle> toStop(GrowthSnapshot seen, boolean reachesRunning) {
    return seen.groups().stream()
        .flatMap(group -> mustStop(group, reachesRunning).stream())
        .toList();
  }

  /** Returns what forbids moving the keys, once the partitions and offsets should be there. */
  public static List<Obstacle> toRelease(
      GrowthSnapshot seen, int earlierCount, Function<ReadingGroup, List<Integer>> unread) {
    return ofGroups(
        seen,
        group ->
            seen.missingOffsets(group, OptionalInt.of(earlierCount)).isEmpty()
                ? notDrained(seen, group, unread)
                : Optional.of(Obstacle.gotNoOffsets(group)));
  }

  /**
   * Returns what must end before the groups can be given the offsets that an earlier run left out.
   */
  public static List<Obstacle> toFinish(GrowthSnapshot seen, BooleanSupplier reachesRunning) {
    List<Obstacle> obstacles = new ArrayList<>();
    for (ReadingGroup group : seen.groups()) {
      List<Integer> missing = seen.missingOffsets(group, OptionalInt.empty());
      if (!missing.isEmpty()) {
        (seen.canGiveWhileRunning(group, missing)
                ? mustStop(group, reachesRunning.getAsBoolean())
                : Obstacle.members(group, false))
            .ifPresent(obstacles::add);
      }
    }
    return obstacles;
  }

  private static List<Obstacle> ofGroups(
      GrowthSnapshot seen, Function<ReadingGroup, Optional<Obstacle>> ofGroup) {
    List<Obstacle> obstacles = new ArrayList<>();
    if (seen.offsets().ends().hidden() > 0) {
      obstacles.add(
          Obstacle.openTransaction(seen.offsets().ends().heldPartitions().boxed().toList()));
    }
    for (ReadingGroup group : seen.groups()) {
      if (group.hasPendingOffsets()) {
        obstacles.add(Obstacle.pendingOffsets(group));
      } else {
        ofGroup.apply(group).ifPresent(obstacles::add);
      }
    }
    return obstacles;
  }

  private static Optional<Obstacle> mustStop(ReadingGroup group, boolean reachesRunning) {
    return reachesRunning && !group.isShareGroup()
        ? Optional.empty()
        : Obstacle.members(group, !group.isShareGroup());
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

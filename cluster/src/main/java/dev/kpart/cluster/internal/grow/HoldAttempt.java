package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Progress;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Retry;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthSnapshot;
import dev.kpart.internal.grow.HandoverReadiness;
import dev.kpart.internal.grow.Obstacle;
import dev.kpart.internal.grow.Readiness;
import dev.kpart.internal.grow.RecordsInHand;
import dev.kpart.internal.handover.HandoverLog;
import dev.kpart.internal.handover.Hold;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** One hold: lets the groups drain, adds the partitions, gives the offsets, and ends it. */
final class HoldAttempt {
  private final Connection connection;
  private final Progress progress;
  private final List<GrowingTopic> topics;
  private final HeldProducers producers;
  private final ControlTopics control;
  private final MissingOffsets offsets;
  private final Hold hold;
  private final Duration limit;
  private final long began = System.nanoTime();
  private final Map<GrowingTopic, Integer> earlier = new HashMap<>();
  private final Map<GrowingTopic, GrowthSnapshot> drained = new HashMap<>();
  private boolean added;
  private boolean awaitsMembers;

  /** Takes whether an earlier hold of this run has added the partitions. */
  HoldAttempt(
      Connection connection,
      Progress progress,
      List<GrowingTopic> topics,
      HeldProducers producers,
      MissingOffsets offsets,
      Hold hold,
      boolean added) {
    this.connection = connection;
    this.progress = progress;
    this.topics = topics;
    this.producers = producers;
    this.control = producers.control();
    this.offsets = offsets;
    this.hold = hold;
    this.limit = Duration.ofMillis(hold.limitMillis);
    this.added = added;
  }

  /**
   * Returns for how long sends were held, or nothing if the hold was aborted only because a member
   * may have missed its offset. That is waited for with the sends going on.
   *
   * @param given takes the groups that get offsets
   */
  Optional<Duration> run(List<ReadingGroup> given) {
    List<Obstacle> obstacles;
    try {
      control.command(hold.line());
      obstacles = whileHeld(given);
      control.command(obstacles.isEmpty() ? hold.go() : hold.abort());
      if (obstacles.isEmpty() && !control.log().isCompleted(hold)) {
        obstacles = List.of(HandoverReadiness.overdue());
      }
    } catch (IncompleteException | BadInputException e) {
      try {
        control.command(hold.abort());
      } catch (IncompleteException | BadInputException also) {
        e.addSuppressed(also);
      }
      throw new IncompleteException(Prose.of("%s\n%s", e, Obstacle.afterHold(added)), e);
    }
    if (!obstacles.isEmpty() && !awaitsMembers) {
      throw Obstacle.abandoned(obstacles, added);
    }
    return obstacles.isEmpty() ? Optional.of(elapsed()) : Optional.empty();
  }

  List<Finding> unseen() {
    return RecordsInHand.unseen(drained.values(), limit);
  }

  List<Finding> certify() {
    return topics.stream()
        .flatMap(topic -> topic.certify(control, from(topic), hold.scheme, seen(topic)).stream())
        .toList();
  }

  private List<Obstacle> whileHeld(List<ReadingGroup> given) {
    HandoverLog log = control.log();
    if (!log.isOpen(hold)) {
      return List.of(HandoverReadiness.otherRun(Words.list(producers.topics())));
    }
    topics.forEach(topic -> earlier.put(topic, Objects.requireNonNull(topic.inForce(log)).count));
    offsets.fenceOtherRuns();
    List<Obstacle> obstacles = await(() -> producers.unflushed(hold));
    if (!obstacles.isEmpty()) {
      return obstacles;
    }
    step("waiting for the groups to drain");
    Map<GrowingTopic, long[]> ends = new HashMap<>();
    topics.forEach(topic -> ends.put(topic, connection.offsets().written(topic.original)));
    obstacles = await(this::notDrained);
    for (GrowingTopic topic : topics) {
      if (!Arrays.equals(ends.get(topic), seen(topic).offsets().written())) {
        return List.of(written(topic));
      }
    }
    return obstacles.isEmpty() ? change(given) : obstacles;
  }

  private List<Obstacle> change(List<ReadingGroup> given) {
    Duration drain = elapsed();
    for (GrowingTopic topic : topics) {
      if (topic.lacksPartitions() && control.log().isOpen(hold)) {
        step("adding partitions");
        added = true;
        topic.addPartitions();
      }
      step("giving the groups their offsets");
      // After a later run's go, a group may have committed where this one saw no offset.
      if (!control.log().isOpen(hold)) {
        return List.of(HandoverReadiness.overdue());
      }
      given.addAll(offsets.give(seen(topic).grownTo(hold.to), OptionalInt.of(from(topic))));
    }
    Pause.of(drain.plus(RecordsInHand.time(drained.values(), limit)).minus(elapsed()));
    step("releasing the sends");
    // A member's next commit is about as far off as the drain was long.
    Duration forCommits = leftToDrain().compareTo(drain) > 0 ? leftToDrain() : Duration.ZERO;
    List<Obstacle> obstacles =
        Retry.until(forCommits, this::notReleasable, unused -> !awaitsMembers);
    if (obstacles.isEmpty()) {
      // A producer may have started meanwhile.
      obstacles =
          Retry.until(limit.minus(elapsed()), () -> producers.unflushed(hold), List::isEmpty);
    }
    return obstacles.isEmpty() && elapsed().compareTo(limit) >= 0
        ? List.of(HandoverReadiness.overdue())
        : obstacles;
  }

  private List<Obstacle> notDrained() {
    List<Obstacle> obstacles = new ArrayList<>();
    for (GrowingTopic topic : topics) {
      GrowthSnapshot seen = topic.look(true);
      drained.put(topic, seen);
      obstacles.addAll(
          Readiness.toDrain(
              seen, offsets.canReach(seen), group -> topic.unread.partitions(seen, group)));
    }
    return obstacles;
  }

  private List<Obstacle> notReleasable() {
    List<Obstacle> obstacles = new ArrayList<>();
    List<Obstacle> doubts = new ArrayList<>();
    for (GrowingTopic topic : topics) {
      GrowthSnapshot after = topic.lookAtGrown();
      if (!Arrays.equals(
          after.offsets().written(), seen(topic).grownTo(hold.to).offsets().written())) {
        obstacles.add(written(topic));
      }
      obstacles.addAll(
          Readiness.toRelease(after, from(topic), group -> topic.unread.partitions(after, group)));
      doubts.addAll(offsets.doubts(after));
    }
    awaitsMembers = obstacles.isEmpty() && !doubts.isEmpty();
    return awaitsMembers ? doubts : obstacles;
  }

  /** Once the hold has run out, it is the held producers that write. */
  private Obstacle written(GrowingTopic topic) {
    return control.log().isOpen(hold)
        ? HandoverReadiness.writtenWhileHeld(topic.name())
        : HandoverReadiness.overdue();
  }

  private List<Obstacle> await(Supplier<List<Obstacle>> obstacles) {
    return Retry.until(leftToDrain(), obstacles, List::isEmpty);
  }

  private Duration leftToDrain() {
    return HandoverReadiness.toDrain(limit).minus(elapsed());
  }

  private int from(GrowingTopic topic) {
    return Objects.requireNonNull(earlier.get(topic));
  }

  private GrowthSnapshot seen(GrowingTopic topic) {
    return Objects.requireNonNull(drained.get(topic));
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - began);
  }

  private void step(String name) {
    progress.start(name, -1, "");
  }
}

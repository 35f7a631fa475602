package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Progress;
import dev.kpart.internal.Retry;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthOutcome;
import dev.kpart.internal.grow.GrowthSnapshot;
import dev.kpart.internal.grow.HandoverReadiness;
import dev.kpart.internal.grow.Obstacle;
import dev.kpart.internal.grow.OutcomeFindings;
import dev.kpart.internal.grow.Readiness;
import dev.kpart.internal.handover.HandoverLog;
import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.internal.handover.Hold;
import dev.kpart.internal.handover.Roster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A handover: holds the producers' sends, lets the groups drain, adds the partitions and releases
 * the sends. Only its last record moves any key, so it may die at any point.
 */
final class LiveGrowth {
  private final Connection connection;
  private final GrowthRequest request;
  private final Progress progress;
  private final List<GrowingTopic> topics;
  private final List<String> names;
  private final ControlTopics control;
  private final MissingOffsets offsets;
  private final Map<String, Long> otherHolds = new HashMap<>();

  LiveGrowth(
      Connection connection,
      GrowthRequest request,
      Progress progress,
      List<GrowingTopic> topics,
      ControlTopics control,
      MissingOffsets offsets) {
    this.connection = connection;
    this.request = request;
    this.progress = progress;
    this.topics = topics;
    this.names = topics.stream().map(GrowingTopic::name).toList();
    this.control = control;
    this.offsets = offsets;
  }

  /** Returns whether producers with the plug-in write to a topic, or would follow a command. */
  static boolean concerns(Connection connection, ControlTopics control, GrowingTopic topic) {
    return wasHeld(control, topic)
        || !control.roster().writers(List.of(topic.name()), control.now()).isEmpty()
        || OutsiderWatch.seesPlugIn(connection, topic.original);
  }

  /** Returns whether the plug-in goes by the commands, and no longer by the topic's count. */
  static boolean wasHeld(ControlTopics control, GrowingTopic topic) {
    return inForce(control.log(), topic) != null;
  }

  /** Returns whether an earlier run has put all that is asked for in force. */
  boolean isDone() {
    HandoverLog log = control.log();
    return topics.stream()
        .allMatch(
            topic -> {
              HandoverLog.InForce now = inForce(log, topic);
              return now != null
                  && now.exact()
                  && now.count() == request.to()
                  && (request.toScheme() == null || Objects.equals(scheme(), now.scheme()));
            });
  }

  GrowthOutcome run() {
    if (isDone()) {
      return new GrowthOutcome(false, List.of(), true);
    }
    for (GrowingTopic topic : topics) {
      if (!topic.original.hasId()) {
        throw new BadInputException(
            "Nothing was changed. A handover needs topic ids, and " + topic.name() + " has none.");
      }
    }
    control.open(topics.get(0).original.replicationFactor());
    if (!control.log().hasHadHold()) {
      step("letting the producers find " + HandoverProtocol.COMMANDS);
      Pause.of(Duration.ofMillis(HandoverProtocol.LEASE_MILLIS));
    }
    awaitReady();
    Hold hold =
        new Hold(
            UUID.randomUUID().toString(),
            request.maxHold().toMillis(),
            request.to(),
            scheme(),
            topics.stream().map(topic -> topic.held(topic.original.partitions())).toList());
    step("holding the producers' sends");
    return new Attempt(hold).run();
  }

  private void awaitReady() {
    List<OutsiderWatch> watches =
        topics.stream()
            .map(topic -> new OutsiderWatch(connection, topic.original, request.settle()))
            .toList();
    Supplier<List<Obstacle>> inTheWay =
        () -> {
          List<Obstacle> obstacles = new ArrayList<>(otherRuns());
          obstacles.addAll(
              HandoverReadiness.members(writers(), names, request.maxHold(), control.now()));
          watches.forEach(watch -> watch.look(control).ifPresent(obstacles::add));
          for (GrowingTopic topic : topics) {
            GrowthSnapshot seen = look(topic);
            obstacles.addAll(Readiness.toStop(seen, offsets.canReach(seen)));
          }
          return obstacles;
        };
    // However short the wait, the topic is watched for long enough to tell who writes.
    watches.forEach(watch -> watch.look(control));
    Pause.of(request.settleOrUsual());
    new ObstacleWait(request.patience(), progress)
        .until(
            () -> {
              List<Obstacle> obstacles = inTheWay.get();
              if (!obstacles.isEmpty()) {
                return obstacles;
              }
              DrainForecast forecast = DrainForecast.of(topics, this::look, request.maxHold());
              if (!forecast.obstacles().isEmpty()) {
                return forecast.obstacles();
              }
              step("the groups need about " + Words.duration(forecast.time().toMillis()));
              return inTheWay.get();
            },
            () -> true);
    topics.forEach(
        topic -> new GrowthPermissions(connection).requireOnGroups(look(topic).groups()));
  }

  /** With no producer running, nobody else aborts the hold of a run that has died. */
  private List<Obstacle> otherRuns() {
    HandoverLog log = control.log();
    List<Obstacle> obstacles = new ArrayList<>();
    for (String name : names) {
      Hold other = log.holding(name);
      if (other != null) {
        long seen = otherHolds.computeIfAbsent(other.id(), unused -> control.now());
        if (control.now() - seen > other.limitMillis()) {
          control.command(other.abort());
        }
        obstacles.add(HandoverReadiness.otherRun(name));
      }
    }
    return obstacles;
  }

  /** One hold, from its first record to its last. */
  private final class Attempt {
    private final Hold hold;
    private final long began = System.nanoTime();
    private final Map<GrowingTopic, Integer> earlier = new HashMap<>();
    private final Map<GrowingTopic, GrowthSnapshot> drained = new HashMap<>();
    private final List<ReadingGroup> given = new ArrayList<>();
    private boolean adding;

    Attempt(Hold hold) {
      this.hold = hold;
    }

    GrowthOutcome run() {
      List<Obstacle> obstacles;
      try {
        control.command(hold.line());
        obstacles = whileHeld();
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
        throw new IncompleteException(e.getMessage() + "\n" + Obstacle.afterHold(adding), e);
      }
      if (!obstacles.isEmpty()) {
        throw Obstacle.abandoned(obstacles, adding);
      }
      List<Finding> findings = new ArrayList<>();
      findings.add(OutcomeFindings.handedOver(names, hold, elapsed()));
      if (!given.isEmpty()) {
        findings.add(OutcomeFindings.offsetsGiven(given));
      }
      drained.forEach((topic, seen) -> findings.addAll(topic.certify(control, from(topic), seen)));
      return new GrowthOutcome(true, findings, true);
    }

    private List<Obstacle> whileHeld() {
      HandoverLog log = control.log();
      if (!log.open().contains(hold)) {
        return List.of(HandoverReadiness.otherRun(Words.list(names)));
      }
      topics.forEach(
          topic -> earlier.put(topic, Objects.requireNonNull(inForce(log, topic)).count()));
      offsets.fenceOtherRuns();
      List<Obstacle> obstacles = await(this::notFlushed);
      if (!obstacles.isEmpty()) {
        return obstacles;
      }
      step("waiting for the groups to drain");
      Map<GrowingTopic, long[]> ends = new HashMap<>();
      topics.forEach(topic -> ends.put(topic, connection.offsets().written(topic.original)));
      obstacles = await(this::notDrained);
      for (GrowingTopic topic : topics) {
        if (!Arrays.equals(ends.get(topic), seen(topic).offsets().written())) {
          return List.of(HandoverReadiness.writtenWhileHeld(topic.name()));
        }
      }
      if (!obstacles.isEmpty()) {
        return obstacles;
      }
      if (!control.log().open().contains(hold)) {
        return List.of(HandoverReadiness.overdue());
      }
      return change();
    }

    /**
     * A member that got a new partition before its offset was given resets to the end on a later
     * poll. That skips nothing only while the partition is still empty.
     */
    private void awaitResets() {
      try {
        Thread.sleep(2_000);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IncompleteException("Interrupted before the sends were released.", e);
      }
    }

    private List<Obstacle> change() {
      adding = topics.stream().anyMatch(GrowingTopic::lacksPartitions);
      if (adding) {
        step("adding partitions");
        topics.forEach(GrowingTopic::addPartitions);
      }
      step("giving the groups their offsets");
      for (GrowingTopic topic : topics) {
        GrowthSnapshot grown = topic.lookAtGrown();
        // Once sends go on, a group may have committed where this look shows no offset.
        if (!control.log().open().contains(hold)) {
          return List.of(HandoverReadiness.overdue());
        }
        given.addAll(offsets.give(grown, OptionalInt.of(from(topic))));
      }
      if (adding) {
        awaitResets();
      }
      step("releasing the sends");
      List<Obstacle> obstacles = new ArrayList<>();
      for (GrowingTopic topic : topics) {
        GrowthSnapshot after = topic.lookAtGrown();
        long[] ends = after.offsets().written();
        if (!Arrays.equals(ends, Arrays.copyOf(seen(topic).offsets().written(), ends.length))) {
          obstacles.add(HandoverReadiness.writtenWhileHeld(topic.name()));
        }
        obstacles.addAll(
            Readiness.toRelease(
                after, from(topic), group -> topic.unread.partitions(after, group)));
      }
      if (obstacles.isEmpty()) {
        // A producer may have started meanwhile.
        obstacles.addAll(Retry.until(hold().minus(elapsed()), this::notFlushed, List::isEmpty));
      }
      return elapsed().compareTo(hold()) < 0 ? obstacles : List.of(HandoverReadiness.overdue());
    }

    private List<Obstacle> notFlushed() {
      List<Roster.Heard> writers = writers();
      List<Obstacle> obstacles =
          new ArrayList<>(HandoverReadiness.members(writers, names, hold(), control.now()));
      obstacles.addAll(HandoverReadiness.unflushed(writers, hold));
      return obstacles;
    }

    private List<Obstacle> notDrained() {
      List<Obstacle> obstacles = new ArrayList<>();
      for (GrowingTopic topic : topics) {
        GrowthSnapshot seen = look(topic);
        drained.put(topic, seen);
        obstacles.addAll(
            Readiness.toDrain(
                seen, offsets.canReach(seen), group -> topic.unread.partitions(seen, group)));
      }
      return obstacles;
    }

    private List<Obstacle> await(Supplier<List<Obstacle>> obstacles) {
      return Retry.until(
          HandoverReadiness.toDrain(hold()).minus(elapsed()), obstacles, List::isEmpty);
    }

    private int from(GrowingTopic topic) {
      return Objects.requireNonNull(earlier.get(topic));
    }

    private GrowthSnapshot seen(GrowingTopic topic) {
      return Objects.requireNonNull(drained.get(topic));
    }

    private Duration hold() {
      return request.maxHold();
    }

    private Duration elapsed() {
      return Duration.ofNanos(System.nanoTime() - began);
    }
  }

  private List<Roster.Heard> writers() {
    // The time first: nobody may expire while the reports are being read.
    long now = control.now();
    return control.roster().writers(names, now);
  }

  private GrowthSnapshot look(GrowingTopic topic) {
    return topic.look(topic.original.partitions(), true);
  }

  private @Nullable String scheme() {
    return request.toScheme() == null ? null : request.toScheme().name();
  }

  private static HandoverLog.@Nullable InForce inForce(HandoverLog log, GrowingTopic topic) {
    return log.inForce(topic.name(), topic.original.id().toString());
  }

  private void step(String name) {
    progress.start(name, -1, "");
  }
}

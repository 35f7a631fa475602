package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.BadInputException;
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
import dev.kpart.internal.grow.Roster;
import dev.kpart.internal.handover.HandoverLog;
import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.internal.handover.Hold;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A handover: waits until the clients are ready for a {@link HoldAttempt}, and afterwards until the
 * producers have confirmed it. Only one record moves any key, so it may die at any point.
 */
final class LiveGrowth {
  /** As long as a producer holds a send at most. After that, it may have gone on unguided. */
  private static final Duration TO_CONFIRM =
      Duration.ofMillis(HandoverProtocol.LONGEST_PATIENCE_MILLIS);

  private final Connection connection;
  private final GrowthRequest request;
  private final Progress progress;
  private final ControlTopics control;
  private final HeldProducers producers;
  private final MissingOffsets offsets;
  private final Map<String, Long> otherHolds = new HashMap<>();
  private List<GrowingTopic> topics;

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
    this.control = control;
    this.producers = new HeldProducers(control, request.topics(), request.gone());
    this.offsets = offsets;
  }

  /** Returns whether producers with the plug-in write to a topic, or would follow a command. */
  static boolean concerns(Connection connection, ControlTopics control, GrowingTopic topic) {
    return topic.inForce(control.log()) != null
        || !control.roster().writers(List.of(topic.name()), control.now()).isEmpty()
        || OutsiderWatch.seesPlugIn(connection, topic.original);
  }

  /** Returns whether all that is asked for is in force. */
  boolean isDone() {
    HandoverLog log = control.log();
    return topics.stream()
        .map(topic -> topic.inForce(log))
        .allMatch(
            now ->
                now != null
                    && now.by != null
                    && now.count == request.to()
                    && (scheme() == null || Objects.equals(scheme(), now.scheme)));
  }

  GrowthOutcome run() {
    if (isDone()) {
      return new GrowthOutcome(false, unconfirmed(), true, null);
    }
    for (GrowingTopic topic : topics) {
      if (!topic.original.hasId()) {
        throw new BadInputException(
            "Nothing was changed. A handover needs topic ids, and " + topic.name() + " has none.");
      }
    }
    if (control.open(topics.get(0).original.replicationFactor())) {
      step("letting the producers find " + HandoverProtocol.COMMANDS);
      Pause.of(Duration.ofMillis(HandoverProtocol.ABSENCE_MILLIS));
    }
    List<ReadingGroup> given = new ArrayList<>();
    for (boolean added = false; ; added = true) {
      List<Obstacle> obstacles = awaitReady();
      if (!obstacles.isEmpty()) {
        topics.forEach(topic -> offsets.keepDoubts(topic.look(true)));
        throw added
            ? Obstacle.abandoned(obstacles, true)
            : Obstacle.refusal(request.patience(), obstacles);
      }
      Hold hold =
          new Hold(
              UUID.randomUUID().toString(),
              request.maxHold().toMillis(),
              request.to(),
              scheme(),
              topics.stream().map(topic -> topic.held(topic.original.partitions())).toList());
      step("holding the producers' sends");
      HoldAttempt attempt =
          new HoldAttempt(connection, progress, topics, producers, offsets, hold, added);
      Optional<Duration> held = attempt.run(given);
      if (held.isPresent()) {
        List<Finding> findings = new ArrayList<>();
        findings.add(OutcomeFindings.handedOver(request.topics(), hold, held.get()));
        if (!given.isEmpty()) {
          findings.add(OutcomeFindings.offsetsGiven(given));
        }
        findings.addAll(attempt.unseen());
        findings.addAll(attempt.certify());
        findings.addAll(unconfirmed());
        return new GrowthOutcome(true, findings, true, held.get());
      }
      step("sends go on as before, until the consumers are ready for a second hold");
      topics = topics.stream().map(GrowingTopic::grown).toList();
    }
  }

  private List<Obstacle> awaitReady() {
    List<OutsiderWatch> watches =
        topics.stream()
            .map(topic -> new OutsiderWatch(connection, topic.original, request.settle()))
            .toList();
    Supplier<List<Obstacle>> inTheWay =
        () -> {
          List<Obstacle> obstacles = new ArrayList<>(otherRuns());
          // Another run sees to its own offsets, and a commit from here would fence it.
          boolean isAlone = obstacles.isEmpty();
          obstacles.addAll(producers.unfit(request.maxHold()));
          watches.forEach(watch -> watch.look(control).ifPresent(obstacles::add));
          for (GrowingTopic topic : topics) {
            GrowthSnapshot seen = topic.look(true);
            obstacles.addAll(Readiness.toStop(seen, offsets.canReach(seen)));
            obstacles.addAll(isAlone ? offsets.doubts(seen) : List.of());
          }
          return obstacles;
        };
    // However short the wait, the topic is watched for long enough to tell who writes.
    watches.forEach(watch -> watch.look(control));
    Pause.of(request.settleOrUsual());
    List<Obstacle> left =
        new ObstacleWait(request.patience(), progress)
            .until(
                () -> {
                  List<Obstacle> obstacles = inTheWay.get();
                  if (!obstacles.isEmpty()) {
                    return obstacles;
                  }
                  DrainForecast forecast =
                      DrainForecast.of(topics, topic -> topic.look(true), request.maxHold());
                  if (!forecast.obstacles().isEmpty()) {
                    return forecast.obstacles();
                  }
                  step("the groups need about " + Words.duration(forecast.time().toMillis()));
                  return inTheWay.get();
                },
                () -> true);
    if (left.isEmpty()) {
      topics.forEach(
          topic -> new GrowthPermissions(connection).requireOnGroups(topic.look(true).groups()));
    }
    return left;
  }

  /** With no producer running, nobody else aborts the hold of a run that has died. */
  private List<Obstacle> otherRuns() {
    HandoverLog log = control.log();
    List<Obstacle> obstacles = new ArrayList<>();
    for (String name : request.topics()) {
      Hold other = log.holding(name);
      if (other != null) {
        long seen = otherHolds.computeIfAbsent(other.id, unused -> control.now());
        if (control.now() - seen > other.limitMillis) {
          control.command(other.abort());
        }
        obstacles.add(HandoverReadiness.otherRun(name));
      }
    }
    return obstacles;
  }

  /** A producer that was cut off while it was held cannot know how the hold ended. */
  private List<Finding> unconfirmed() {
    step("waiting for the producers to confirm");
    List<Roster.Heard> left =
        Retry.until(
            TO_CONFIRM,
            () ->
                topics.stream()
                    .flatMap(topic -> producers.unconfirmed(topic).stream())
                    .distinct()
                    .toList(),
            List::isEmpty);
    return left.isEmpty() ? List.of() : List.of(HandoverReadiness.unconfirmed(left));
  }

  private @Nullable String scheme() {
    return request.toScheme() == null ? null : request.toScheme().name();
  }

  private void step(String name) {
    progress.start(name, -1, "");
  }
}

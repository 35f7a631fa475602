package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.producers.ProducerWatch;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Progress;
import dev.kpart.internal.Prose;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowCode;
import dev.kpart.internal.grow.GrowthOutcome;
import dev.kpart.internal.grow.GrowthSnapshot;
import dev.kpart.internal.grow.HandoverReadiness;
import dev.kpart.internal.grow.Obstacle;
import dev.kpart.internal.grow.OutcomeFindings;
import dev.kpart.internal.grow.Readiness;
import dev.kpart.internal.producers.ProducerStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Adds partitions at a moment when no group has anything left to read, so that a moved key's new
 * records cannot overtake its old ones. It saves no state: a second run sees from the groups'
 * offsets what the first left undone.
 */
public final class InPlaceGrowth implements AutoCloseable {

  private static final long MOST_READ_FOR_FIGURES = 1_000_000;

  private final Connection connection;
  private final GrowthRequest request;
  private final Progress progress;
  private final List<GrowingTopic> topics;
  private final GrowingTopic topic;
  private final TopicInfo original;
  private final ControlTopics control;
  private final MissingOffsets offsets;
  private final @Nullable LiveGrowth handover;

  /** Refuses at once what no wait would mend. It changes nothing. */
  public InPlaceGrowth(Connection connection, GrowthRequest request, Progress progress) {
    this.connection = connection;
    this.request = request;
    this.progress = progress;
    this.topics =
        request.topics().stream()
            .map(name -> new GrowingTopic(connection, name, request.to()))
            .toList();
    this.topic = topics.get(0);
    this.original = topic.original;
    this.control = new ControlTopics(connection);
    this.offsets = new MissingOffsets(connection, original.name());
    try {
      topics.forEach(one -> one.requirePossible(one.lacksPartitions()));
      boolean live =
          topics.size() > 1
              || request.toScheme() != null
              || (topic.lacksPartitions()
                  ? LiveGrowth.concerns(connection, control, topic)
                  : LiveGrowth.wasHeld(control, topic));
      handover =
          live ? new LiveGrowth(connection, request, progress, topics, control, offsets) : null;
      if (handover != null && !handover.isDone()) {
        topics.stream()
            .filter(one -> !one.lacksPartitions())
            .forEach(one -> one.requirePossible(true));
      }
    } catch (RuntimeException e) {
      control.close();
      throw e;
    }
  }

  /** Forecasts a handover, if the topic's producers carry the plug-in. It changes nothing. */
  public static List<Finding> forecastHandover(Connection connection, String name, Duration hold) {
    try (ControlTopics control = new ControlTopics(connection)) {
      GrowingTopic topic = new GrowingTopic(connection, name, 0);
      if (!LiveGrowth.concerns(connection, control, topic)) {
        return List.of();
      }
      DrainForecast drain =
          DrainForecast.of(
              List.of(topic),
              one -> GrowthChecks.look(connection, one.original, Duration.ZERO, new ArrayList<>()),
              hold);
      long now = control.now();
      List<Obstacle> obstacles =
          new ArrayList<>(
              HandoverReadiness.members(
                  control.roster().writers(List.of(name), now), List.of(name), hold, now));
      obstacles.addAll(drain.obstacles());
      return List.of(HandoverReadiness.forecast(obstacles, drain.time()));
    } catch (IncompleteException e) {
      return List.of(
          GrowCode.HANDOVER_SKIPPED.info(Prose.of("No handover was forecast. %s", e), null));
    }
  }

  /** The clients may be stopped already, so of a long topic only the newest records are counted. */
  public ScanRange rangeForFigures() {
    return connection.offsets().of(original).lag(Map.of()) <= MOST_READ_FOR_FIGURES
        ? ScanRange.ALL
        : new ScanRange(null, null, MOST_READ_FOR_FIGURES / original.partitions());
  }

  /** Takes the scheme by which to judge unread records if the topic has its new count already. */
  public GrowthOutcome run(ForecastAssumptions assumptions) {
    if (handover != null) {
      return handover.run();
    }
    return topic.lacksPartitions() ? grow() : finishEarlierGrowth(assumptions);
  }

  private GrowthOutcome grow() {
    ProducerWatch producers = new ProducerWatch(connection, original, request.settle());
    step("waiting for the producers of " + original.name() + " to stop");
    AtomicBoolean stopped = new AtomicBoolean();
    GrowthSnapshot before =
        await(
            seen -> {
              ProducerStatus status =
                  producers.look(seen.offsets().written(), System.currentTimeMillis());
              stopped.set(status.stopped());
              List<Obstacle> obstacles =
                  Readiness.toAdd(
                      seen,
                      status,
                      offsets.canReach(seen),
                      group -> topic.unread.partitions(seen, group));
              if (obstacles.isEmpty()) {
                new GrowthPermissions(connection).requireOnGroups(seen.groups());
              }
              return obstacles;
            },
            stopped::get);
    step("adding partitions");
    try {
      topic.addPartitions();
      step("giving the groups their offsets");
      OptionalInt from = OptionalInt.of(original.partitions());
      List<Finding> findings = giveOffsets(topic.lookAtGrown(), from);
      step("checking that nothing was written");
      GrowthSnapshot after = topic.lookAtGrown();
      findings.addAll(OutcomeFindings.stillMissing(after, from));
      findings.addAll(
          OutcomeFindings.changes(before, after, group -> topic.unread.partitions(after, group)));
      if (findings.stream().noneMatch(one -> one.severity() == Finding.Severity.ERROR)) {
        findings.addAll(topic.certify(control, original.partitions(), after));
      }
      return new GrowthOutcome(true, findings, false);
    } catch (IncompleteException | BadInputException e) {
      throw new IncompleteException(
          e.getMessage()
              + "\n"
              + "The partitions may have been added. Keep the producers stopped, and run the same"
              + " command again to finish.",
          e);
    }
  }

  private GrowthOutcome finishEarlierGrowth(ForecastAssumptions assumptions) {
    OptionalInt unknown = OptionalInt.empty();
    GrowthSnapshot seen =
        await(now -> Readiness.toFinish(now, () -> offsets.canReach(now)), () -> true);
    List<Finding> findings = giveOffsets(seen, unknown);
    boolean changed = !findings.isEmpty();
    step("checking what the groups have yet to read");
    // A producer that still has the old count shows in what it writes now.
    Pause.of(request.settleOrUsual());
    GrowthSnapshot after = topic.lookAtGrown();
    findings.addAll(OutcomeFindings.stillMissing(after, unknown));
    long misplaced =
        topic.unread.misplaced(seen, after, key -> assumptions.place(key, request.to()));
    if (misplaced > 0) {
      findings.add(OutcomeFindings.unreadMovedKeys(misplaced, assumptions));
    }
    return new GrowthOutcome(changed, findings, false);
  }

  private GrowthSnapshot await(
      Function<GrowthSnapshot, List<Obstacle>> obstaclesOf, BooleanSupplier settled) {
    AtomicReference<GrowthSnapshot> seen = new AtomicReference<>();
    new ObstacleWait(request.patience(), progress)
        .until(
            () -> {
              GrowthSnapshot now = topic.look(original.partitions(), topic.lacksPartitions());
              seen.set(now);
              return obstaclesOf.apply(now);
            },
            settled);
    return Objects.requireNonNull(seen.get());
  }

  private List<Finding> giveOffsets(GrowthSnapshot seen, OptionalInt earlierCount) {
    List<ReadingGroup> given = offsets.give(seen, earlierCount);
    return new ArrayList<>(
        given.isEmpty() ? List.of() : List.of(OutcomeFindings.offsetsGiven(given)));
  }

  private void step(String name) {
    progress.start(name, -1, "");
  }

  @Override
  public void close() {
    offsets.close();
    control.close();
  }
}

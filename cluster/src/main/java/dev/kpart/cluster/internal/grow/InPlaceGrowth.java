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
import dev.kpart.internal.grow.GrowthContext;
import dev.kpart.internal.grow.GrowthOutcome;
import dev.kpart.internal.grow.GrowthSnapshot;
import dev.kpart.internal.grow.HandoverReadiness;
import dev.kpart.internal.grow.Obstacle;
import dev.kpart.internal.grow.OutcomeFindings;
import dev.kpart.internal.grow.Readiness;
import dev.kpart.internal.grow.RecordsInHand;
import dev.kpart.internal.producers.ProducerStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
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
            .map(name -> new GrowingTopic(connection, name, request.to(), request.context()))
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
                  : topic.inForce(control.log()) != null);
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

  /**
   * Forecasts a handover, if the topic's producers carry the plug-in. It changes nothing.
   *
   * @return for how long sends would be held; null unless a handover could be made now
   */
  public static @Nullable Duration forecastHandover(
      Connection connection, String name, Duration hold, List<Finding> findings) {
    try (ControlTopics control = new ControlTopics(connection)) {
      GrowingTopic topic = new GrowingTopic(connection, name, 0, GrowthContext.NONE);
      if (!LiveGrowth.concerns(connection, control, topic)) {
        return null;
      }
      DrainForecast drain =
          DrainForecast.of(
              List.of(topic),
              one -> GrowthChecks.look(connection, one.original, Duration.ZERO, new ArrayList<>()),
              hold);
      List<Obstacle> obstacles =
          new ArrayList<>(new HeldProducers(control, List.of(name), Set.of()).unfit(hold));
      obstacles.addAll(drain.obstacles());
      Duration inHand = drain.inHand();
      // The partitions are added meanwhile.
      Duration held = drain.time().plus(inHand.isZero() ? Duration.ofSeconds(1) : inHand);
      findings.add(HandoverReadiness.forecast(obstacles, held, inHand));
      return obstacles.isEmpty() ? held : null;
    } catch (IncompleteException e) {
      findings.add(
          GrowCode.HANDOVER_SKIPPED.info(Prose.of("No handover was forecast. %s", e), null));
      return null;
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
    long drainedAt = System.nanoTime();
    offsets.fenceOtherRuns();
    step("adding partitions");
    try {
      topic.addPartitions();
      step("giving the groups their offsets");
      OptionalInt from = OptionalInt.of(original.partitions());
      List<ReadingGroup> given = new ArrayList<>(offsets.give(before.grownTo(request.to()), from));
      // For a group that has appeared meanwhile.
      given.addAll(offsets.give(topic.lookAtGrown(), from));
      List<Finding> findings = confirm(given);
      Pause.of(
          RecordsInHand.time(List.of(before), HandoverReadiness.USUAL_HOLD)
              .minusNanos(System.nanoTime() - drainedAt));
      step("checking that nothing was written");
      GrowthSnapshot after = topic.lookAtGrown();
      findings.addAll(OutcomeFindings.stillMissing(after, from));
      List<Finding> changes =
          OutcomeFindings.changes(before, after, group -> topic.unread.partitions(after, group));
      findings.addAll(changes);
      // The groups have drained even if one still lacks its offsets, which a later run sees to.
      if (changes.isEmpty()) {
        findings.addAll(RecordsInHand.unseen(List.of(before), HandoverReadiness.USUAL_HOLD));
        findings.addAll(topic.certify(control, original.partitions(), null, after));
      }
      return new GrowthOutcome(true, findings, false, null);
    } catch (IncompleteException | BadInputException e) {
      throw new IncompleteException(
          Prose.of(
              "%s\n"
                  + "The partitions may have been added. Keep the producers stopped, and run the"
                  + " same command again to finish.",
              e),
          e);
    }
  }

  private GrowthOutcome finishEarlierGrowth(ForecastAssumptions assumptions) {
    OptionalInt unknown = OptionalInt.empty();
    GrowthSnapshot seen =
        await(now -> Readiness.toFinish(now, () -> offsets.canReach(now)), () -> true);
    List<ReadingGroup> given = offsets.give(seen, unknown);
    List<Finding> findings = confirm(given);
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
    return new GrowthOutcome(!given.isEmpty(), findings, false, null);
  }

  private GrowthSnapshot await(
      Function<GrowthSnapshot, List<Obstacle>> obstaclesOf, BooleanSupplier settled) {
    AtomicReference<GrowthSnapshot> seen = new AtomicReference<>();
    List<Obstacle> left =
        new ObstacleWait(request.patience(), progress)
            .until(
                () -> {
                  GrowthSnapshot now = topic.look(topic.lacksPartitions());
                  seen.set(now);
                  return obstaclesOf.apply(now);
                },
                settled);
    if (!left.isEmpty()) {
      throw Obstacle.refusal(request.patience(), left);
    }
    return Objects.requireNonNull(seen.get());
  }

  /** Waits until no member can have missed its offsets. */
  private List<Finding> confirm(List<ReadingGroup> given) {
    List<Finding> findings =
        new ArrayList<>(given.isEmpty() ? List.of() : List.of(OutcomeFindings.offsetsGiven(given)));
    List<Obstacle> doubts =
        new ObstacleWait(request.patience(), progress)
            .until(() -> offsets.doubts(topic.lookAtGrown()), () -> true);
    if (!doubts.isEmpty()) {
      offsets.keepDoubts(topic.lookAtGrown());
    }
    doubts.forEach(doubt -> findings.add(OutcomeFindings.mayReset(doubt)));
    return findings;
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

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
import dev.kpart.internal.Retry;
import dev.kpart.internal.Words;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthAdvice;
import dev.kpart.internal.grow.GrowthOutcome;
import dev.kpart.internal.grow.GrowthSnapshot;
import dev.kpart.internal.grow.Obstacle;
import dev.kpart.internal.grow.OutcomeFindings;
import dev.kpart.internal.grow.Readiness;
import dev.kpart.internal.producers.ProducerSilence;
import dev.kpart.internal.producers.ProducerStatus;
import dev.kpart.internal.report.FindingProse;
import dev.kpart.internal.table.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.NewPartitions;

/**
 * Adds partitions at a moment when no group has anything left to read, so that a moved key's new
 * records cannot overtake its old ones. It saves no state: a second run sees from the groups'
 * offsets what the first left undone.
 */
public final class InPlaceGrowth {

  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

  private static final long MOST_READ_FOR_FIGURES = 1_000_000;

  private final Connection connection;
  private final GrowthRequest request;
  private final Progress progress;
  private final GrowthPermissions permissions;
  private final TopicInfo original;
  private final UnreadRecords unread;

  /** Refuses at once what no wait would mend. It changes nothing. */
  public InPlaceGrowth(Connection connection, GrowthRequest request, Progress progress) {
    this.connection = connection;
    this.request = request;
    this.progress = progress;
    this.permissions = new GrowthPermissions(connection);
    this.original = connection.describe(request.topic());
    this.unread = new UnreadRecords(connection, original);
    GrowthAdvice.refuseLastingHarm(
        source(original), request.to(), GrowthChecks.ownership(connection, original));
    permissions.requireAllGroupsListed();
    if (adds()) {
      permissions.requireOnTopic(original);
      permissions.requireOnGroups(look(original.partitions()).groups());
      addPartitions(new CreatePartitionsOptions().validateOnly(true));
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
    return adds() ? grow() : finishEarlierGrowth(assumptions);
  }

  private boolean adds() {
    return request.to() > original.partitions();
  }

  private GrowthOutcome grow() {
    ProducerWatch producers = new ProducerWatch(connection, original, request.settle());
    step("waiting for the clients of " + original.name() + " to stop");
    AtomicBoolean stopped = new AtomicBoolean();
    GrowthSnapshot before =
        await(
            seen -> {
              ProducerStatus status =
                  producers.look(seen.offsets().written(), System.currentTimeMillis());
              stopped.set(status.stopped());
              List<Obstacle> obstacles =
                  Readiness.toAdd(seen, status, group -> unread.partitions(seen, group));
              if (obstacles.isEmpty()) {
                permissions.requireOnGroups(seen.groups());
              }
              return obstacles;
            },
            stopped::get);
    step("adding partitions");
    try {
      addPartitions(new CreatePartitionsOptions());
      step("giving the groups their offsets");
      OptionalInt from = OptionalInt.of(original.partitions());
      List<Finding> findings = giveOffsets(lookAtGrown(), from);
      step("checking that nothing was written");
      GrowthSnapshot after = lookAtGrown();
      findings.addAll(OutcomeFindings.stillMissing(after, from));
      findings.addAll(
          OutcomeFindings.changes(before, after, group -> unread.partitions(after, group)));
      return new GrowthOutcome(true, findings);
    } catch (IncompleteException | BadInputException e) {
      throw new IncompleteException(
          e.getMessage()
              + "\n"
              + "The partitions may have been added. Keep the clients stopped, and run the same"
              + " command again to finish.",
          e);
    }
  }

  private GrowthOutcome finishEarlierGrowth(ForecastAssumptions assumptions) {

    OptionalInt unknown = OptionalInt.empty();
    GrowthSnapshot seen = await(Readiness::toFinish, () -> true);
    List<Finding> findings = giveOffsets(seen, unknown);
    boolean changed = !findings.isEmpty();
    step("checking what the groups have yet to read");
    // A producer that still has the old count shows in what it writes now.
    Pause.of(Objects.requireNonNullElse(request.settle(), ProducerSilence.USUAL_SETTLE));
    GrowthSnapshot after = look(request.to());
    findings.addAll(OutcomeFindings.stillMissing(after, unknown));
    long misplaced = unread.misplaced(seen, after, key -> assumptions.place(key, request.to()));
    if (misplaced > 0) {
      findings.add(OutcomeFindings.unreadMovedKeys(misplaced, assumptions));
    }
    return new GrowthOutcome(changed, findings);
  }

  private GrowthSnapshot await(
      Function<GrowthSnapshot, List<Obstacle>> obstaclesOf, BooleanSupplier settled) {
    long deadline = System.nanoTime() + request.patience().toNanos();
    String shown = "";
    while (true) {
      GrowthSnapshot seen = look(original.partitions());
      List<Obstacle> obstacles = obstaclesOf.apply(seen);
      if (obstacles.isEmpty() && settled.getAsBoolean()) {
        return seen;
      }
      if (!obstacles.isEmpty() && System.nanoTime() - deadline > 0) {
        throw Obstacle.refusal(request.patience(), obstacles);
      }
      if (!obstacles.isEmpty() && !obstacles.get(0).state().equals(shown)) {
        shown = obstacles.get(0).state();
        step("waiting: " + shown);
      }
      Pause.of(BETWEEN_LOOKS);
    }
  }

  /**
   * While it waits, the topic may be replaced or made compacted, or a Streams application start.
   */
  private GrowthSnapshot look(int partitions) {
    TopicInfo topic = describeSame();
    if (topic.partitions() != partitions) {
      throw new IncompleteException(
          "Someone else has given %s %s meanwhile; look at it again with 'kpart grow'."
              .formatted(topic.name(), Words.count(topic.partitions(), "partition")));
    }
    GrowthSnapshot seen = snapshot(topic);
    GrowthAdvice.refuseLastingHarm(
        source(topic),
        request.to(),
        seen.groups().stream().flatMap(group -> group.streamsWarning().stream()).toList());
    return seen;
  }

  /** Brokers hear of the new partitions one by one. */
  private GrowthSnapshot lookAtGrown() {
    TopicInfo topic =
        Retry.until(
            connection.timeout(), this::describeSame, now -> now.partitions() >= request.to());
    if (topic.partitions() != request.to()) {
      throw new IncompleteException(
          "%s shows %s, not %s."
              .formatted(topic.name(), Words.count(topic.partitions(), "partition"), request.to()));
    }
    return snapshot(topic);
  }

  private TopicInfo describeSame() {
    return connection
        .describeIfExists(original.name())
        .filter(now -> now.id().equals(original.id()))
        .orElseThrow(
            () ->
                new IncompleteException(
                    "Topic %s was deleted or created anew meanwhile.".formatted(original.name())));
  }

  private void addPartitions(CreatePartitionsOptions options) {
    connection.await(
        "add partitions to " + original.name(),
        connection
            .admin()
            .createPartitions(
                Map.of(original.name(), NewPartitions.increaseTo(request.to())), options)
            .all());
  }

  private List<Finding> giveOffsets(GrowthSnapshot seen, OptionalInt earlierCount) {
    List<ReadingGroup> given = new MissingOffsets(connection).give(seen, earlierCount);
    return new ArrayList<>(
        given.isEmpty() ? List.of() : List.of(OutcomeFindings.offsetsGiven(given)));
  }

  /** Fails if a group may not be described, since what it has read then cannot be told. */
  private GrowthSnapshot snapshot(TopicInfo topic) {
    List<Finding> notes = new ArrayList<>();
    GrowthSnapshot seen = GrowthChecks.look(connection, topic, Duration.ZERO, notes);
    for (Finding note : notes) {
      if (note.code().equals(GroupCode.GROUP_SKIPPED.code())) {
        throw new IncompleteException(FindingProse.of(note).joined());
      }
    }
    return seen;
  }

  private void step(String name) {
    progress.start(name, -1, "");
  }

  private static Source source(TopicInfo topic) {
    return topic.source(null, List.of(), List.of());
  }
}

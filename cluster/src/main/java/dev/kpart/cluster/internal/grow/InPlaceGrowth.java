package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.RetainedOffsets;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.ReadingGroup;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Progress;
import dev.kpart.internal.Retry;
import dev.kpart.internal.Words;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.grow.GrowthAdvice;
import dev.kpart.internal.grow.GrowthOutcome;
import dev.kpart.internal.table.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.TopicPartition;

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

  /** Refuses at once what no wait would mend. It changes nothing. */
  public InPlaceGrowth(Connection connection, GrowthRequest request, Progress progress) {
    this.connection = connection;
    this.request = request;
    this.progress = progress;
    this.permissions = new GrowthPermissions(connection);
    this.original = connection.describe(request.topic());
    GrowthAdvice.refuseLastingHarm(
        source(original), request.to(), GrowthChecks.ownership(original));
    permissions.requireAllGroupsListed();
    if (adds()) {
      permissions.requireOnTopic(original);
      permissions.requireOnGroups(look(original.partitions()).groups());
      addPartitions(new CreatePartitionsOptions().validateOnly(true));
    }
  }

  /** The clients may be stopped already, so of a long topic only the newest records are counted. */
  public ScanRange rangeForFigures() {
    RetainedOffsets retained = new RetainedOffsets(connection, original);
    long offsets =
        original.topicPartitions().stream().mapToLong(p -> retained.lag(p, Map.of())).sum();
    return offsets <= MOST_READ_FOR_FIGURES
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
    Readiness readiness = new Readiness(connection, request);
    step("waiting for the clients of " + original.name() + " to stop");
    Observation before =
        await(
            seen -> {
              List<Obstacle> obstacles = readiness.obstacles(seen);
              if (obstacles.isEmpty()) {
                permissions.requireOnGroups(seen.groups());
              }
              return obstacles;
            },
            readiness::hasSettled);
    step("adding partitions");
    try {
      addPartitions(new CreatePartitionsOptions());
      step("giving the groups their offsets");
      OptionalInt from = OptionalInt.of(original.partitions());
      List<Finding> findings = giveOffsets(lookAtGrown(), from);
      step("checking that nothing was written");
      Observation after = lookAtGrown();
      findings.addAll(stillMissing(after, from));
      findings.addAll(changes(before, after));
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
    Observation seen =
        await(
            now ->
                now.groups().stream()
                    .filter(group -> !MissingOffsets.of(now, group, unknown).isEmpty())
                    .flatMap(group -> Obstacle.members(group).stream())
                    .toList(),
            () -> true);
    List<Finding> findings = giveOffsets(seen, unknown);
    boolean changed = !findings.isEmpty();
    step("checking what the groups have yet to read");
    // A producer that still has the old count shows in what it writes now.
    Pause.of(request.settle());
    Observation after = look(request.to());
    findings.addAll(stillMissing(after, unknown));
    long misplaced =
        new UnreadRecords(connection)
            .misplaced(seen, after, key -> assumptions.place(key, request.to()));
    if (misplaced > 0) {
      findings.add(OutcomeFindings.unreadMovedKeys(misplaced, assumptions));
    }
    return new GrowthOutcome(changed, findings);
  }

  private Observation await(
      Function<Observation, List<Obstacle>> obstaclesOf, BooleanSupplier settled) {
    long deadline = System.nanoTime() + request.patience().toNanos();
    Obstacle shown = null;
    while (true) {
      Observation seen = look(original.partitions());
      List<Obstacle> obstacles = obstaclesOf.apply(seen);
      if (obstacles.isEmpty() && settled.getAsBoolean()) {
        return seen;
      }
      if (!obstacles.isEmpty() && System.nanoTime() - deadline > 0) {
        throw new BadInputException(
            "Nothing was changed. After a wait of %s (--wait):%s"
                .formatted(
                    Words.duration(request.patience().toMillis()), Obstacle.listed(obstacles)));
      }
      if (!obstacles.isEmpty() && !obstacles.get(0).equals(shown)) {
        shown = obstacles.get(0);
        step("waiting: " + shown.state());
      }
      Pause.of(BETWEEN_LOOKS);
    }
  }

  /**
   * While it waits, the topic may be replaced or made compacted, or a Streams application start.
   */
  private Observation look(int partitions) {
    TopicInfo topic = describeSame();
    if (topic.partitions() != partitions) {
      throw new IncompleteException(
          "Someone else has given %s %s meanwhile; look at it again with 'kpart grow'."
              .formatted(topic.name(), Words.count(topic.partitions(), "partition")));
    }
    Observation seen = Observation.of(connection, topic);
    GrowthAdvice.refuseLastingHarm(
        source(topic),
        request.to(),
        seen.groups().stream().flatMap(group -> group.streamsWarning().stream()).toList());
    return seen;
  }

  /** Brokers hear of the new partitions one by one. */
  private Observation lookAtGrown() {
    TopicInfo topic =
        Retry.until(
            connection.timeout(), this::describeSame, now -> now.partitions() >= request.to());
    if (topic.partitions() != request.to()) {
      throw new IncompleteException(
          "%s shows %s, not %s."
              .formatted(topic.name(), Words.count(topic.partitions(), "partition"), request.to()));
    }
    return Observation.of(connection, topic);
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

  private List<Finding> giveOffsets(Observation seen, OptionalInt earlierCount) {
    List<ReadingGroup> given = new MissingOffsets(connection).give(seen, earlierCount);
    return new ArrayList<>(
        given.isEmpty() ? List.of() : List.of(OutcomeFindings.offsetsGiven(given)));
  }

  private static List<Finding> stillMissing(Observation seen, OptionalInt earlierCount) {
    List<Finding> findings = new ArrayList<>();
    for (ReadingGroup group : seen.groups()) {
      List<TopicPartition> missing = MissingOffsets.of(seen, group, earlierCount);
      if (!missing.isEmpty()) {
        findings.add(OutcomeFindings.withoutOffsets(group, missing));
      } else if (group.isShareGroup()
          && earlierCount.isEmpty()
          && !seen.withoutOffset(group).isEmpty()) {
        findings.add(OutcomeFindings.shareGroupMaySkip(group, seen.withoutOffset(group)));
      }
    }
    return findings;
  }

  /** Kafka cannot add partitions on a condition, so what was true before is checked again after. */
  private List<Finding> changes(Observation before, Observation after) {
    long[] expected = Arrays.copyOf(before.written(), request.to());
    List<Integer> written =
        IntStream.range(0, expected.length)
            .filter(p -> after.written()[p] != expected[p])
            .boxed()
            .toList();
    if (!written.isEmpty()) {
      return List.of(OutcomeFindings.written(written));
    }
    UnreadRecords unread = new UnreadRecords(connection);
    return after.orderedGroups().stream()
        .filter(group -> group.hasPendingOffsets() || !unread.partitions(after, group).isEmpty())
        .map(OutcomeFindings::behind)
        .toList();
  }

  private void step(String name) {
    progress.start(name, -1, "");
  }

  private static Source source(TopicInfo topic) {
    return topic.source(null, List.of(), List.of());
  }
}

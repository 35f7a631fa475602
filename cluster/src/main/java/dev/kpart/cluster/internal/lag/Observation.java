package dev.kpart.cluster.internal.lag;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.Groups;
import dev.kpart.internal.Pause;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * Samples the offsets of any number of groups together, with two calls to the cluster each time.
 */
final class Observation {
  private static final int SAMPLES = 20;
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);

  private final Groups groups;
  private final Consumer<String> forbidden;
  private final PartitionOffsets offsets;
  private final List<ObservedGroup> observed = new ArrayList<>();
  private final long start;

  /** Takes the first sample of those groups that read a wanted topic. */
  Observation(
      Connection connection,
      Map<String, ConsumerGroupDescription> described,
      Predicate<String> wanted,
      Consumer<String> forbidden) {
    this.groups = new Groups(connection);
    this.forbidden = forbidden;
    Map<String, Set<String>> topics = new TreeMap<>();
    groups
        .committedTopics(described.keySet(), forbidden)
        .forEach(
            (group, committed) -> {
              Set<String> names = new TreeSet<>(committed);
              names.addAll(Membership.of(requireNonNull(described.get(group))).topics());
              if (names.stream().anyMatch(wanted)) {
                topics.put(group, names);
              }
            });
    offsets =
        new PartitionOffsets(
            connection, topics.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));
    Map<TopicPartition, Long> begins =
        offsets.list(OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    Map<TopicPartition, Long> stableEnds = stableEnds();
    topics.forEach(
        (group, names) -> {
          Membership members = Membership.of(requireNonNull(described.get(group)));
          List<ObservedPartition> partitions =
              names.stream()
                  .flatMap(topic -> offsets.partitions(topic).stream())
                  .map(
                      p ->
                          new ObservedPartition(
                              p, requireNonNull(begins.get(p)), requireNonNull(stableEnds.get(p))))
                  .collect(Collectors.toCollection(ArrayList::new));
          observed.add(new ObservedGroup(group, members, members, partitions));
        });
    start = System.nanoTime();
    sample();
  }

  /** The groups so far, each with the members that it had at the start. */
  List<ObservedGroup> groups() {
    return observed;
  }

  /** Why each topic that is missing from the groups could not be read. */
  Map<String, String> failures() {
    return offsets.failures();
  }

  /** Goes on until it has lasted so long in all, or until it has seen enough. */
  void continueUntil(Duration length, BooleanSupplier enough) {
    Duration pause =
        Collections.max(List.of(SHORTEST_PAUSE, length.minus(elapsed()).dividedBy(SAMPLES)));
    while (elapsed().compareTo(length) < 0 && !enough.getAsBoolean()) {
      Pause.of(Collections.min(List.of(pause, length.minus(elapsed()))));
      sample();
    }
  }

  /** Returns the groups with their members as they are now. One that has gone is left out. */
  List<ObservedGroup> finish() {
    Map<TopicPartition, Long> stableEnds = stableEnds();
    Map<String, ConsumerGroupDescription> now = groups.describe(names(), forbidden);
    List<ObservedGroup> finished = new ArrayList<>();
    for (ObservedGroup group : observed) {
      group.all().removeIf(p -> offsets.partitions(p.id.topic()).isEmpty());
      group.all().forEach(p -> p.stableEnd(requireNonNull(stableEnds.get(p.id))));
      ConsumerGroupDescription description = now.get(group.name());
      if (description != null) {
        finished.add(
            new ObservedGroup(
                group.name(), group.before(), Membership.of(description), group.all()));
      }
    }
    return finished;
  }

  /** Commits come first, so that none lies beyond its partition's end. */
  private void sample() {
    Map<String, Map<TopicPartition, Long>> positions = groups.positions(names(), forbidden);
    double seconds = elapsed().toNanos() / 1e9;
    Map<TopicPartition, Long> ends =
        offsets.list(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    observed.removeIf(group -> !positions.containsKey(group.name()));
    for (ObservedGroup group : observed) {
      Map<TopicPartition, Long> committed = requireNonNull(positions.get(group.name()));
      group.all().removeIf(p -> offsets.partitions(p.id.topic()).isEmpty());
      for (ObservedPartition p : group.all()) {
        p.add(
            new ObservedPartition.Sample(
                seconds,
                committed.getOrDefault(p.id, ObservedPartition.NO_COMMIT),
                requireNonNull(ends.get(p.id))));
      }
    }
  }

  private Map<TopicPartition, Long> stableEnds() {
    return offsets.list(OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
  }

  private List<String> names() {
    return observed.stream().map(ObservedGroup::name).toList();
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}

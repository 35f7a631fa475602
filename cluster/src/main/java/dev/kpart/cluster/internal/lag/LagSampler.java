package dev.kpart.cluster.internal.lag;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.lag.LagSample;
import dev.kpart.internal.lag.ObservedGroup;
import dev.kpart.internal.offsets.TopicOffsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Samples any number of groups together. A topic that fails once is not asked about again. */
final class LagSampler {
  private static final int SAMPLES = 20;
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);

  private final Connection connection;
  private final Consumer<String> forbidden;
  private final Map<String, Integer> topics = new TreeMap<>();
  private final Map<String, String> failures = new TreeMap<>();
  private final List<LagSample> samples = new ArrayList<>();
  private final List<String> names;

  /** Takes the first sample. Topics that no longer exist are left out. */
  LagSampler(Connection connection, List<GroupSnapshot> groups, Consumer<String> forbidden) {
    this.connection = connection;
    this.forbidden = forbidden;
    names = groups.stream().map(GroupSnapshot::group).toList();
    connection
        .admin()
        .describeTopics(
            groups.stream().flatMap(group -> group.topics().stream()).distinct().toList())
        .topicNameValues()
        .forEach(
            (topic, answer) -> {
              try {
                connection
                    .awaitUnless(
                        UnknownTopicOrPartitionException.class,
                        "list the offsets of " + topic,
                        answer)
                    .ifPresent(found -> topics.put(topic, found.partitions().size()));
              } catch (IncompleteException e) {
                failures.put(topic, String.valueOf(e.getMessage()));
              }
            });
    sample();
  }

  /** Returns the groups so far. One that has gone is left out. */
  List<ObservedGroup> groups() {
    return ObservedGroup.of(samples);
  }

  /** Why each topic that is missing from the groups could not be read. */
  Map<String, String> failures() {
    return failures;
  }

  /** Goes on until it has lasted so long in all, or until it has seen enough of every group. */
  void continueUntil(Duration length, Predicate<ObservedGroup> enough) {
    Duration pause = Collections.max(List.of(SHORTEST_PAUSE, left(length).dividedBy(SAMPLES)));
    while (left(length).toMillis() > 0 && !groups().stream().allMatch(enough)) {
      Pause.of(Collections.min(List.of(pause, left(length))));
      sample();
    }
  }

  private void sample() {
    Map<String, GroupSnapshot> groups = new TreeMap<>();
    new GroupObserver(connection)
        .named(names, forbidden)
        .forEach(group -> groups.put(group.group(), group));
    long millis = millis();
    Map<String, TopicOffsets> offsets =
        connection
            .offsets()
            .of(
                topics,
                (topic, gone, why) -> {
                  if (!gone) {
                    failures.put(topic, String.valueOf(why.getMessage()));
                  }
                });
    topics.keySet().retainAll(offsets.keySet());
    samples.add(new LagSample(millis, groups, offsets));
  }

  private Duration left(Duration length) {
    return length.minusMillis(millis() - samples.get(0).millis());
  }

  private static long millis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}

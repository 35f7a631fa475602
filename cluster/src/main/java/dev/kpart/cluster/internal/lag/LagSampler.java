package dev.kpart.cluster.internal.lag;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Prose;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.lag.LagSample;
import dev.kpart.internal.lag.ObservedGroup;
import dev.kpart.internal.lag.WatchLength;
import dev.kpart.internal.offsets.TopicOffsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Samples any number of groups together, each for as long as it needs. A topic that fails once is
 * not asked about again.
 */
final class LagSampler {
  private static final long USUAL_PAUSE_MILLIS = 500;
  private static final long GLIMPSE_MILLIS = 25;
  private static final long LONGEST_REST_MILLIS = 2_000;
  private static final int FEWEST_SAMPLES = 20;
  private static final int MOST_SAMPLES = 600;

  private final Connection connection;
  private final GroupObserver observer;
  private final Consumer<String> forbidden;
  private final long epochAtZero = System.currentTimeMillis() - System.nanoTime() / 1_000_000;
  private final Map<String, Integer> topics = new TreeMap<>();
  private final Map<String, Prose> failures = new TreeMap<>();
  private final Map<String, GroupSnapshot> watched = new TreeMap<>();
  private final Map<String, Set<String>> topicsByGroup = new HashMap<>();
  private final Set<String> rebalancing = new HashSet<>();
  private final Set<String> described = new HashSet<>();
  private final List<LagSample> samples = new ArrayList<>();

  /** Takes the first sample. Topics that no longer exist are left out. */
  LagSampler(Connection connection, List<GroupSnapshot> groups, Consumer<String> forbidden) {
    this.connection = connection;
    this.forbidden = forbidden;
    observer = new GroupObserver(connection);
    groups.forEach(group -> watched.put(group.group(), group));
    sample(Map.of());
  }

  /** Why each topic that is missing from the groups could not be read. */
  Map<String, Prose> failures() {
    return failures;
  }

  /**
   * Returns the groups, each as it was when enough had been seen of it or the time was up. One that
   * has gone is left out.
   */
  List<ObservedGroup> watch(
      Duration longest, Predicate<ObservedGroup> enough, Runnable whenLongerThanUsual) {
    List<ObservedGroup> done = new ArrayList<>();
    long length = longest.toMillis();
    boolean told = false;
    while (true) {
      long elapsed = samples.get(samples.size() - 1).millis() - samples.get(0).millis();
      List<GroupSnapshot> restless = new ArrayList<>();
      for (String name : List.copyOf(watched.keySet())) {
        ObservedGroup group = new ObservedGroup(name, samples, ObservedGroup.Basis.WATCHED);
        if (elapsed >= length || enough.test(group)) {
          done.add(group);
          watched.remove(name);
        } else if (group.isRestless()) {
          restless.add(group.after());
        }
      }
      if (watched.isEmpty()) {
        return done;
      }
      if (!told && elapsed >= WatchLength.USUAL.toMillis()) {
        told = true;
        whenLongerThanUsual.run();
      }
      long pause = Math.min(USUAL_PAUSE_MILLIS, length / FEWEST_SAMPLES);
      // Where a sample takes long, the cluster is large or busy, and gets as long a rest.
      long work = millis() - samples.get(samples.size() - 1).millis();
      pause =
          Collections.max(
              List.of(pause, length / MOST_SAMPLES, Math.min(work, LONGEST_REST_MILLIS)));
      sample(glimpse(restless, millis() + Math.min(pause, length - elapsed)));
    }
  }

  /**
   * Waits, and meanwhile looks for new owners. One that crashes on its first poll is in its group
   * for a tenth of a second.
   */
  private Map<String, GroupSnapshot> glimpse(List<GroupSnapshot> restless, long until) {
    Map<String, GroupSnapshot> glimpsed = new TreeMap<>();
    List<GroupSnapshot> asked = new ArrayList<>(restless);
    while (!asked.isEmpty() && millis() < until) {
      long began = millis();
      Map<String, GroupSnapshot> now = observer.described(asked, forbidden);
      for (GroupSnapshot before : List.copyOf(asked)) {
        GroupSnapshot group = now.get(before.group());
        if (group != null && !ownerIds(before).containsAll(ownerIds(group))) {
          glimpsed.put(group.group(), group);
          asked.remove(before);
        }
      }
      Pause.of(Duration.ofMillis(Math.max(GLIMPSE_MILLIS, millis() - began)));
    }
    Pause.of(Duration.ofMillis(Math.max(0, until - millis())));
    return glimpsed;
  }

  private static Set<String> ownerIds(GroupSnapshot group) {
    return group.owners().values().stream().map(GroupMember::id).collect(Collectors.toSet());
  }

  private void sample(Map<String, GroupSnapshot> glimpsed) {
    long millis = millis();
    Map<String, GroupSnapshot> present = observer.described(watched.values(), forbidden);
    present.putAll(glimpsed);
    List<GroupSnapshot> regrouped = new ArrayList<>();
    Map<String, GroupSnapshot> groups = new TreeMap<>();
    for (GroupSnapshot group : observer.withCommits(present.values(), forbidden)) {
      GroupSnapshot before = requireNonNull(watched.get(group.group()));
      Map<String, Set<String>> known = new HashMap<>();
      for (GroupMember member : before.members()) {
        if (member.subscription() != null) {
          known.put(member.id(), member.subscription());
        }
      }
      GroupSnapshot assumed = group.withSubscriptions(known);
      // Keeping the one copy of what has not changed bounds the memory of a long observation.
      groups.put(group.group(), assumed.equals(before) ? before : assumed);
      // A rebalance may change subscriptions, which are asked for again once it is over.
      if (!group.isSettled() || !assumed.members().equals(before.members())) {
        rebalancing.add(group.group());
      } else if (rebalancing.remove(group.group())) {
        regrouped.add(group);
      }
    }
    observer.withSubscriptions(regrouped).forEach(group -> groups.put(group.group(), group));
    watched.clear();
    watched.putAll(groups);
    groups
        .values()
        .forEach(
            group ->
                topicsByGroup
                    .computeIfAbsent(group.group(), unused -> new HashSet<>())
                    .addAll(group.topics()));
    Set<String> named = new HashSet<>();
    groups.keySet().forEach(group -> named.addAll(requireNonNull(topicsByGroup.get(group))));
    Set<String> read = Set.copyOf(named);
    groups.values().forEach(group -> named.addAll(group.subscribedTopics()));
    describe(named.stream().filter(described::add).toList(), read);
    Map<String, Integer> needed = new TreeMap<>(topics);
    needed.keySet().retainAll(named);
    Map<String, TopicOffsets> offsets =
        connection
            .offsets()
            .of(
                needed,
                (topic, gone, why) -> {
                  topics.remove(topic);
                  if (!gone) {
                    failures.put(topic, Prose.from(why));
                  }
                });
    samples.add(new LagSample(millis, groups, offsets, Set.copyOf(failures.keySet())));
  }

  private void describe(List<String> names, Set<String> read) {
    if (names.isEmpty()) {
      return;
    }
    connection
        .admin()
        .describeTopics(names)
        .topicNameValues()
        .forEach(
            (topic, answer) -> {
              // A member may subscribe to any name, even one that is forbidden or invalid.
              Class<? extends ApiException> harmless =
                  read.contains(topic)
                      ? UnknownTopicOrPartitionException.class
                      : ApiException.class;
              try {
                connection
                    .awaitUnless(harmless, "list the offsets of " + topic, answer)
                    .ifPresent(found -> topics.put(topic, found.partitions().size()));
              } catch (IncompleteException e) {
                failures.put(topic, Prose.from(e));
              }
            });
  }

  private long millis() {
    return epochAtZero + System.nanoTime() / 1_000_000;
  }
}

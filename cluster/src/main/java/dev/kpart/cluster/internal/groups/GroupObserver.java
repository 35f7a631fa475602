package dev.kpart.cluster.internal.groups;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.batches.BatchSupport;
import dev.kpart.cluster.internal.batches.Subscriptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.groups.GroupSnapshot.Kind;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.groups.StreamsApplication;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;

/**
 * The one place that asks the cluster what groups there are, who is in them and what they have
 * committed. Each {@code forbidden} parameter takes the groups that this principal may not
 * describe, which are left out.
 */
public record GroupObserver(Connection connection) {
  /** Returns every group of the wanted kinds, by name. */
  public List<GroupSnapshot> all(Predicate<Kind> wanted, Consumer<String> forbidden) {
    return withCommits(
        new GroupDescriber(connection, forbidden).all(group -> wanted.test(group.kind())).values(),
        forbidden);
  }

  /** Returns those of these groups that exist, by name. */
  public List<GroupSnapshot> named(Collection<String> groups, Consumer<String> forbidden) {
    Set<String> others = new HashSet<>(groups);
    GroupDescriber describer = new GroupDescriber(connection, forbidden.andThen(others::remove));
    Map<String, GroupSnapshot> found = new TreeMap<>(describer.describe(Kind.CONSUMER, groups));
    others.removeAll(found.keySet());
    if (!others.isEmpty()) {
      found.putAll(describer.all(group -> others.contains(group.group())));
    }
    return withCommits(found.values(), forbidden);
  }

  /** Returns a consumer group that must exist, with its members' subscriptions. */
  public GroupSnapshot consumerGroup(String group) {
    GroupSnapshot found = existing(group);
    if (!found.kind().isConsumerGroup()) {
      throw new BadInputException("Group " + found.shown() + " is not a consumer group.");
    }
    return withSubscriptions(List.of(found)).get(0);
  }

  /** Returns a group of any kind that must exist. */
  public GroupSnapshot existing(String group) {
    return named(List.of(group), this::failForbidden).stream()
        .findAny()
        .orElseThrow(
            () ->
                new BadInputException(
                    "There is no consumer group %s on %s; 'kafka-consumer-groups --list' shows the groups."
                        .formatted(GroupNotes.shown(group), connection.bootstrapServers())));
  }

  /** Adds consumer groups' subscriptions, which cost a connection to each coordinator. */
  public List<GroupSnapshot> withSubscriptions(List<GroupSnapshot> groups) {
    Map<Integer, Map<Kind, List<String>>> asked =
        groups.stream()
            .filter(group -> group.kind().isConsumerGroup() && !group.members().isEmpty())
            .collect(
                Collectors.groupingBy(GroupSnapshot::coordinator, GroupDescriber.namesByKind()));
    if (asked.isEmpty() || !BatchSupport.isAvailable()) {
      return groups;
    }
    Map<String, Set<String>> topics = new HashMap<>();
    for (Node broker : connection.nodes()) {
      try {
        asked
            .getOrDefault(broker.id(), Map.of())
            .forEach(
                (kind, names) -> topics.putAll(Subscriptions.of(connection, broker, kind, names)));
      } catch (KafkaException e) {
        throw connection.explain("describe the groups of broker " + broker.id(), e);
      }
    }
    return groups.stream().map(group -> group.withSubscriptions(topics)).toList();
  }

  /** Returns the names of the groups that can commit offsets. */
  public List<String> committingNames() {
    return committing(new GroupDescriber(connection, unused -> {}).list().values());
  }

  /**
   * Returns a topic's readers by name. A forbidden group, and a commit still pending after the
   * wait, get a note.
   */
  public List<ReadingGroup> readers(TopicInfo topic, Duration wait, List<Finding> notes) {
    Set<String> forbidden = new TreeSet<>();
    Map<String, GroupSnapshot> all = describeAll(forbidden::add);
    Map<String, GroupCommits> onTopic =
        commits(committing(all.values()), topic.topicPartitions(), wait, forbidden::add);
    Function<GroupSnapshot, GroupCommits> known =
        group -> onTopic.getOrDefault(group.group(), group.commits());
    // Only the readers' other offsets are fetched, since a cluster may have thousands of groups.
    List<GroupSnapshot> reading =
        all.values().stream()
            .filter(group -> group.withCommits(known.apply(group)).topics().contains(topic.name()))
            .toList();

    withCommits(reading, forbidden::add)
        .forEach(
            group ->
                all.put(group.group(), group.withCommits(group.commits().and(known.apply(group)))));
    notes.addAll(GroupNotes.pending(onTopic));
    notes.addAll(GroupNotes.skipped(forbidden));
    return reading.isEmpty()
        ? List.of()
        : ReadingGroup.among(List.copyOf(all.values()), topic.name(), connection.topicNames());
  }

  public List<StreamsApplication> streamsApplications() {
    return StreamsApplication.among(
        all(kind -> kind != Kind.SHARE, unused -> {}), connection.topicNames());
  }

  /**
   * Returns each group's commits on these partitions, in the order given, after a wait for those
   * that are pending.
   */
  public Map<String, GroupCommits> commits(
      Collection<String> groups,
      List<TopicPartition> partitions,
      Duration wait,
      Consumer<String> forbidden) {
    return new CommitFetcher(connection, forbidden).on(groups, partitions, wait);
  }

  /** The same for a report, in which a forbidden group and a pending commit get a note. */
  public Map<String, GroupCommits> commits(
      Collection<String> groups, List<TopicPartition> partitions, List<Finding> notes) {
    List<String> forbidden = new ArrayList<>();
    Map<String, GroupCommits> commits =
        commits(groups, partitions, connection.transactionWait(), forbidden::add);
    notes.addAll(GroupNotes.skipped(forbidden));
    notes.addAll(GroupNotes.pending(commits));
    return commits;
  }

  /** For a group that must be known: what to do when it is forbidden. */
  public void failForbidden(String group) {
    throw connection.explain(
        "describe group " + GroupNotes.shown(group), GroupAuthorizationException.forGroupId(group));
  }

  /**
   * Kafka will not describe a group that reads any topic which this principal may not describe. Its
   * offsets still tell whether it reads a topic that the principal can see.
   */
  private Map<String, GroupSnapshot> describeAll(Consumer<String> forbidden) {
    Set<String> veiled = new HashSet<>();
    Map<String, GroupSnapshot> groups =
        new GroupDescriber(connection, forbidden, veiled::add).all(group -> true);
    Map<String, GroupSnapshot> shared = new TreeMap<>(groups);
    shared
        .values()
        .removeIf(group -> group.kind() != Kind.SHARE || !veiled.contains(group.group()));
    groups.putAll(new GroupDescriber(connection, forbidden).withStartOffsets(shared));
    return groups;
  }

  /** Returns who is in these groups now, without their commits. One that has gone is left out. */
  public Map<String, GroupSnapshot> described(
      Collection<GroupSnapshot> known, Consumer<String> forbidden) {
    return new GroupDescriber(connection, forbidden).describe(known);
  }

  public List<GroupSnapshot> withCommits(
      Collection<GroupSnapshot> groups, Consumer<String> forbidden) {
    Map<String, GroupCommits> commits =
        new CommitFetcher(connection, forbidden).all(committing(groups));
    return groups.stream()
        .map(group -> group.withCommits(commits.getOrDefault(group.group(), group.commits())))
        .toList();
  }

  private static List<String> committing(Collection<GroupSnapshot> groups) {
    return groups.stream()
        .filter(group -> group.kind() != Kind.SHARE)
        .map(GroupSnapshot::group)
        .toList();
  }
}

package dev.kpart.cluster.internal.assign;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.RetainedOffsets;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.Groups;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.plan.AssignReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A consumer group as the cluster describes it. Reading it changes nothing.
 *
 * @param formerTopics those known only by their committed offsets, which it may have stopped
 *     reading
 * @param uncommitted how many partitions hold records but no committed offset
 */
record LiveGroup(
    ConsumerGroupDescription description,
    Map<String, Integer> topics,
    Lag lag,
    List<String> formerTopics,
    int uncommitted,
    List<Finding> notes) {
  private static final Duration POLL = Duration.ofMillis(200);

  /** Reads a group; if its owners are needed, waits for a rebalance in progress to end. */
  static LiveGroup read(Connection connection, String group, boolean needsOwners) {
    ConsumerGroupDescription description =
        needsOwners ? settled(connection, group) : new Groups(connection).describe(group);
    Groups groups = new Groups(connection);
    Set<String> names = new TreeSet<>();
    description
        .members()
        .forEach(
            member -> member.assignment().topicPartitions().forEach(p -> names.add(p.topic())));
    Set<String> assigned = Set.copyOf(names);
    // Offsets outlive a subscription, so they name the topics only when no assignment does.
    if (names.isEmpty() || description.groupState() != GroupState.STABLE) {
      groups.committedTopics(List.of(group), groups::failForbidden).values().forEach(names::addAll);
    }
    Map<String, Integer> topics = new TreeMap<>();
    Map<TopicPartition, Long> lag = new HashMap<>();
    int uncommitted = 0;
    List<TopicInfo> existing =
        names.stream().map(connection::describeIfExists).flatMap(Optional::stream).toList();
    existing.forEach(topic -> topics.put(topic.name(), topic.partitions()));
    Limits.checkTopics(topics);
    List<TopicPartition> partitions =
        existing.stream().flatMap(topic -> topic.topicPartitions().stream()).toList();
    List<Finding> notes = new ArrayList<>();
    Map<TopicPartition, Long> committed = new HashMap<>();
    groups
        .commits(List.of(group), partitions, notes)
        .values()
        .forEach(commits -> committed.putAll(commits.positions()));
    for (TopicInfo topic : existing) {
      RetainedOffsets retained = new RetainedOffsets(connection, topic);
      for (TopicPartition partition : topic.topicPartitions()) {
        long unread = retained.lag(partition, committed);
        lag.put(partition, unread);
        uncommitted += unread > 0 && !committed.containsKey(partition) ? 1 : 0;
      }
    }
    if (topics.isEmpty()) {
      throw new BadInputException(
          "Group "
              + Key.of(group).quoted()
              + " has no partitions and no offsets that this principal may see; describe it with"
              + " --topics and --consumers.");
    }
    return new LiveGroup(
        description,
        topics,
        new Lag(lag),
        topics.keySet().stream().filter(name -> !assigned.contains(name)).toList(),
        uncommitted,
        notes);
  }

  /** Null for an assignor that Kafka does not ship. The broker's range is also called "range". */
  @Nullable Assignor assignor() {
    return Assignor.find(description.partitionAssignor())
        .map(
            found ->
                found == Assignor.RANGE && usesConsumerProtocol() ? Assignor.SERVER_RANGE : found)
        .orElse(null);
  }

  AssignReport.Group summary() {
    Assignor known = assignor();
    String name = known != null ? known.label() : description.partitionAssignor();
    return new AssignReport.Group(
        description.groupId(),
        usesConsumerProtocol() ? "consumer" : "classic",
        name.isEmpty() || description.members().isEmpty() ? null : name,
        description.members().size(),
        requireNonNull(lag.of(lag.byPartition().keySet())));
  }

  /** The members in order of name. Kafka does not tell their subscriptions, so each gets all. */
  List<AssignedMember> owners(boolean asIfStatic) {
    Function<MemberDescription, String> naming = naming();
    return description.members().stream()
        .sorted(Comparator.comparing(naming))
        .map(
            member -> {
              String name = naming.apply(member);
              String instanceId = member.groupInstanceId().orElse(asIfStatic ? name : null);
              return new AssignedMember(
                  new Participant(name, member.clientId(), instanceId, topics.keySet()),
                  member.consumerId(),
                  member.assignment().topicPartitions());
            })
        .toList();
  }

  /** The most familiar name that tells all members apart. */
  private Function<MemberDescription, String> naming() {
    Function<MemberDescription, String> configured =
        member -> member.groupInstanceId().orElse(member.clientId());
    Function<MemberDescription, String> withHost =
        member -> configured.apply(member) + "@" + member.host().replace("/", "");
    return Stream.of(configured, withHost)
        .filter(
            naming ->
                description.members().stream()
                        .map(naming)
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .count()
                    == description.members().size())
        .findFirst()
        .orElse(MemberDescription::consumerId);
  }

  private boolean usesConsumerProtocol() {
    return description.type() == GroupType.CONSUMER;
  }

  private static ConsumerGroupDescription settled(Connection connection, String group) {
    long deadline = System.nanoTime() + connection.timeout().toNanos();
    while (true) {
      ConsumerGroupDescription description = new Groups(connection).describe(group);
      if (description.members().isEmpty()) {
        throw new BadInputException(
            "Group "
                + Key.of(group).quoted()
                + " has no members now; add --consumers N to see how N would share its lag.");
      }
      if (description.groupState() == GroupState.STABLE) {
        return description;
      }
      if (System.nanoTime() - deadline > 0) {
        throw new IncompleteException(
            "Group "
                + Key.of(group).quoted()
                + " is still "
                + description.groupState()
                + ", so its owners are not settled; try again, or add --consumers "
                + description.members().size()
                + " to simulate it.");
      }
      Pause.of(POLL);
    }
  }
}

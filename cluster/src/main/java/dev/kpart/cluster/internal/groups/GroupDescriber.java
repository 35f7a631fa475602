package dev.kpart.cluster.internal.groups;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupCommits.Commit;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.groups.GroupSnapshot.Kind;
import dev.kpart.internal.offsets.PartitionId;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.ShareGroupDescription;
import org.apache.kafka.clients.admin.ShareMemberDescription;
import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.clients.admin.StreamsGroupDescription;
import org.apache.kafka.clients.admin.StreamsGroupMemberDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/**
 * Describes groups, for which each kind has its own calls. Only share groups come with their
 * offsets.
 */
record GroupDescriber(
    Connection connection, Consumer<String> forbidden, Consumer<String> readsHiddenTopic) {
  GroupDescriber(Connection connection, Consumer<String> forbidden) {
    this(connection, forbidden, forbidden);
  }

  /** Returns the groups that this principal may see, by name, with only their kinds and states. */
  Map<String, GroupSnapshot> list() {
    Map<String, GroupSnapshot> listed = new TreeMap<>();
    for (GroupListing group :
        connection.await("list the groups", connection.admin().listGroups().all())) {
      // Brokers before 3.8 tell no type, and have only the one.
      listed.put(
          group.groupId(),
          new GroupSnapshot(
              group.groupId(),
              kind(group.type().orElse(GroupType.CLASSIC)),
              group.groupState().orElse(GroupState.UNKNOWN).toString(),
              "",
              -1,
              List.of(),
              List.of(),
              GroupCommits.NONE));
    }
    return listed;
  }

  /** Describes the wanted groups, by name. One that cannot be described stays as it was listed. */
  Map<String, GroupSnapshot> all(Predicate<GroupSnapshot> wanted) {
    Map<String, GroupSnapshot> groups = list();
    groups.values().removeIf(wanted.negate());
    groups.putAll(describe(groups.values()));
    return groups;
  }

  /** Describes these again. One that has gone is left out. */
  Map<String, GroupSnapshot> describe(Collection<GroupSnapshot> known) {
    Map<String, GroupSnapshot> groups = new TreeMap<>();
    known.stream()
        .collect(namesByKind())
        .forEach((kind, names) -> groups.putAll(describe(kind, names)));
    return groups;
  }

  static Collector<GroupSnapshot, ?, Map<Kind, List<String>>> namesByKind() {
    return Collectors.groupingBy(
        GroupSnapshot::kind, Collectors.mapping(GroupSnapshot::group, Collectors.toList()));
  }

  /** Describes groups of one kind. One that is missing or of another kind is left out. */
  Map<String, GroupSnapshot> describe(Kind kind, Collection<String> groups) {
    if (groups.isEmpty()) {
      return Map.of();
    }
    Admin admin = connection.admin();
    Map<String, GroupSnapshot> found =
        switch (kind) {
          case CLASSIC, CONSUMER ->
              each(
                  admin.describeConsumerGroups(groups).describedGroups(),
                  GroupDescriber::consumerGroup);
          case STREAMS ->
              each(
                  admin.describeStreamsGroups(groups).describedGroups(),
                  GroupDescriber::streamsGroup);
          case SHARE ->
              withStartOffsets(
                  each(
                      admin.describeShareGroups(groups).describedGroups(),
                      GroupDescriber::shareGroup));
        };
    // Brokers before 4.0 call a missing group dead.
    found.values().removeIf(group -> group.state().equals(GroupState.DEAD.toString()));
    return found;
  }

  private static GroupSnapshot consumerGroup(ConsumerGroupDescription group) {
    return new GroupSnapshot(
        group.groupId(),
        kind(group.type()),
        group.groupState().toString(),
        group.partitionAssignor(),
        group.coordinator().id(),
        group.members().stream().map(GroupDescriber::consumer).toList(),
        List.of(),
        GroupCommits.NONE);
  }

  private static GroupSnapshot streamsGroup(StreamsGroupDescription group) {
    return new GroupSnapshot(
        group.groupId(),
        Kind.STREAMS,
        group.groupState().toString(),
        "",
        group.coordinator().id(),
        group.members().stream().map(member -> streamsThread(group, member)).toList(),
        group.subtopologies().stream()
            .map(part -> part.sourceTopics().stream().sorted().toList())
            .toList(),
        GroupCommits.NONE);
  }

  /** A task reads the partition of its number in each topic of its subtopology. */
  private static GroupMember streamsThread(
      StreamsGroupDescription group, StreamsGroupMemberDescription m) {
    Set<TopicPartition> inputs = new HashSet<>();
    for (var tasks : m.assignment().activeTasks()) {
      group.subtopologies().stream()
          .filter(part -> part.subtopologyId().equals(tasks.subtopologyId()))
          .flatMap(
              part ->
                  Stream.concat(
                      part.sourceTopics().stream(),
                      part.repartitionSourceTopics().keySet().stream()))
          .forEach(
              topic -> tasks.partitions().forEach(p -> inputs.add(new TopicPartition(topic, p))));
    }
    return member(m.memberId(), m.instanceId(), m.clientId(), m.clientHost(), inputs);
  }

  private static GroupSnapshot shareGroup(ShareGroupDescription group) {
    return new GroupSnapshot(
        group.groupId(),
        Kind.SHARE,
        group.groupState().toString(),
        "",
        group.coordinator().id(),
        group.members().stream().map(GroupDescriber::sharer).toList(),
        List.of(),
        GroupCommits.NONE);
  }

  Map<String, GroupSnapshot> withStartOffsets(Map<String, GroupSnapshot> groups) {
    if (groups.isEmpty()) {
      return groups;
    }
    Map<String, ListShareGroupOffsetsSpec> request = new HashMap<>();
    groups.keySet().forEach(name -> request.put(name, new ListShareGroupOffsetsSpec()));
    var result = connection.admin().listShareGroupOffsets(request);
    Map<String, KafkaFuture<GroupSnapshot>> answers = new HashMap<>();
    groups.forEach(
        (name, group) ->
            answers.put(
                name, result.partitionsToOffsetInfo(name).thenApply(at -> startingAt(group, at))));
    return each(answers, group -> group);
  }

  private static GroupSnapshot startingAt(
      GroupSnapshot group, Map<TopicPartition, SharePartitionOffsetInfo> starts) {
    Map<PartitionId, Commit> offsets = new HashMap<>();
    starts.forEach(
        (partition, start) -> {
          if (start != null) {
            offsets.put(
                CommitFetcher.id(partition),
                new Commit(start.startOffset(), "", start.lag().orElse(null)));
          }
        });
    return new GroupSnapshot(
        group.group(),
        Kind.SHARE,
        group.state(),
        "",
        group.coordinator(),
        group.members(),
        List.of(starts.keySet().stream().map(TopicPartition::topic).distinct().sorted().toList()),
        new GroupCommits(offsets, List.of()));
  }

  private static GroupMember consumer(MemberDescription m) {
    Set<TopicPartition> owned = m.assignment().topicPartitions();
    return member(m.consumerId(), m.groupInstanceId(), m.clientId(), m.host(), owned);
  }

  private static GroupMember sharer(ShareMemberDescription m) {
    Set<TopicPartition> owned = m.assignment().topicPartitions();
    return member(m.consumerId(), Optional.empty(), m.clientId(), m.host(), owned);
  }

  private static GroupMember member(
      String id,
      Optional<String> instanceId,
      String clientId,
      String host,
      Set<TopicPartition> assignment) {
    return new GroupMember(
        id,
        instanceId.orElse(null),
        clientId,
        host.replaceFirst("^/", ""),
        null,
        assignment.stream().map(CommitFetcher::id).collect(Collectors.toSet()));
  }

  private static Kind kind(GroupType type) {
    return switch (type) {
      case CONSUMER -> Kind.CONSUMER;
      case STREAMS -> Kind.STREAMS;
      case SHARE -> Kind.SHARE;
      case CLASSIC, UNKNOWN -> Kind.CLASSIC;
    };
  }

  private <T> Map<String, GroupSnapshot> each(
      Map<String, KafkaFuture<T>> answers, Function<T, GroupSnapshot> plain) {
    Map<String, GroupSnapshot> found = new TreeMap<>();
    answers.forEach(
        (group, answer) -> {
          try {
            found.put(group, plain.apply(answer.get()));
          } catch (ExecutionException | InterruptedException e) {
            Throwable cause = e.getCause();
            // The client takes a group of another protocol, such as Connect's workers, for a bad
            // argument.
            boolean missing =
                cause instanceof GroupIdNotFoundException
                    || cause instanceof IllegalArgumentException;
            if (cause instanceof TopicAuthorizationException) {
              readsHiddenTopic.accept(group);
            } else if (cause instanceof AuthorizationException) {
              forbidden.accept(group);
            } else if (!missing) {
              throw connection.explain("describe group " + GroupNotes.shown(group), e);
            }
          }
        });
    return found;
  }
}

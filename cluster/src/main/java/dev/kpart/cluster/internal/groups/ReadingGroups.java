package dev.kpart.cluster.internal.groups;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/**
 * Finds the groups that have offsets or members on a topic. Each kind of group has its own calls.
 */
public final class ReadingGroups {
  /**
   * Streams commits a version (1 or 2) and a time (or -1) in Base64, which outlives its members.
   */
  private static final Pattern STREAMS_METADATA =
      Pattern.compile("(A[Qg]AAA[\\w+/]{7}|A[fv]/{10})[\\w+/=]*");

  private final Connection connection;
  private final TopicInfo topic;
  private final Groups groups;
  private final List<GroupListing> listed;
  private final Set<String> forbidden = new TreeSet<>();
  private final Map<String, Set<String>> topicsRead = new HashMap<>();
  private final Map<String, Map<TopicPartition, Long>> positions = new HashMap<>();
  private final Set<String> runningStreams = new HashSet<>();
  private final Set<String> withMembers = new HashSet<>();
  private final Set<String> withPendingOffsets = new HashSet<>();

  private ReadingGroups(Connection connection, TopicInfo topic) {
    this.connection = connection;
    this.topic = topic;
    this.groups = new Groups(connection);
    this.listed = groups.list();
  }

  /**
   * Returns them by name. A forbidden group, and a commit still pending after the wait, get a note.
   */
  public static List<ReadingGroup> of(
      Connection connection, TopicInfo topic, Duration wait, List<Finding> notes) {
    ReadingGroups search = new ReadingGroups(connection, topic);
    notes.addAll(search.addCommits(wait));
    search.addConsumerGroups();
    search.addStreamsGroups();
    search.addShareGroups();
    List<ReadingGroup> readers = search.readers();
    notes.addAll(Groups.skipped(search.forbidden));
    return readers;
  }

  private List<Finding> addCommits(Duration wait) {
    Map<String, Commits> commits =
        groups.commits(
            names(group -> Groups.type(group) != GroupType.SHARE),
            topic.topicPartitions(),
            wait,
            forbidden::add);
    commits.forEach(
        (group, committed) -> {
          if (!committed.isEmpty()) {
            positions.put(group, committed.positions());
            topicsOf(group).add(topic.name());
          }
          if (!committed.pending().isEmpty()) {
            withPendingOffsets.add(group);
          }
          if (committed.offsets().values().stream()
              .anyMatch(offset -> STREAMS_METADATA.matcher(offset.metadata()).matches())) {
            runningStreams.add(group);
          }
        });
    return Groups.pending(commits);
  }

  private void addConsumerGroups() {
    each(
        group -> group.protocol().equals("consumer"),
        names -> connection.admin().describeConsumerGroups(names).describedGroups(),
        (group, description) -> {
          description
              .members()
              .forEach(member -> addTopics(group, member.assignment().topicPartitions()));
          if (!description.members().isEmpty()) {
            withMembers.add(group);
          }
          if (description.partitionAssignor().equals("stream")) {
            runningStreams.add(group);
          }
        });
  }

  private void addStreamsGroups() {
    each(
        group -> Groups.type(group) == GroupType.STREAMS,
        names -> connection.admin().describeStreamsGroups(names).describedGroups(),
        (group, description) -> {
          runningStreams.add(group);
          description
              .subtopologies()
              .forEach(
                  part -> {
                    topicsOf(group).addAll(part.sourceTopics());
                    topicsOf(group).addAll(part.repartitionSourceTopics().keySet());
                  });
        });
  }

  private void addShareGroups() {
    Predicate<GroupListing> isShareGroup = group -> Groups.type(group) == GroupType.SHARE;
    each(
        isShareGroup,
        names -> connection.admin().describeShareGroups(names).describedGroups(),
        (group, description) ->
            description
                .members()
                .forEach(member -> addTopics(group, member.assignment().topicPartitions())));
    each(
        isShareGroup,
        this::startOffsets,
        (group, starts) -> {
          addTopics(group, starts.keySet());
          starts.forEach(
              (partition, start) -> {
                if (start != null && partition.topic().equals(topic.name())) {
                  positions
                      .computeIfAbsent(group, unused -> new HashMap<>())
                      .put(partition, start.startOffset());
                }
              });
        });
  }

  private Map<String, KafkaFuture<Map<TopicPartition, SharePartitionOffsetInfo>>> startOffsets(
      List<String> names) {
    var result =
        connection
            .admin()
            .listShareGroupOffsets(
                names.stream()
                    .collect(
                        Collectors.toMap(name -> name, name -> new ListShareGroupOffsetsSpec())));
    return names.stream().collect(Collectors.toMap(name -> name, result::partitionsToOffsetInfo));
  }

  private List<ReadingGroup> readers() {
    Predicate<GroupListing> reads = group -> topicsOf(group.groupId()).contains(topic.name());
    if (listed.stream().noneMatch(reads)) {
      return List.of();
    }
    groups
        .committedTopics(
            names(reads.and(group -> Groups.type(group) != GroupType.SHARE)), forbidden::add)
        .forEach((group, topics) -> topicsOf(group).addAll(topics));
    Set<String> existing =
        connection.await("list the topics", connection.admin().listTopics().names());
    return listed.stream().filter(reads).map(group -> reader(group, existing)).toList();
  }

  private ReadingGroup reader(GroupListing listing, Set<String> existing) {
    String group = listing.groupId();
    List<String> streamsTopics =
        existing.stream()
            .filter(name -> name.endsWith("-changelog") || name.endsWith("-repartition"))
            .filter(name -> name.startsWith(group + "-"))
            .sorted()
            .toList();
    List<String> others =
        topicsOf(group).stream()
            .filter(
                name ->
                    !name.equals(topic.name())
                        && existing.contains(name)
                        && !streamsTopics.contains(name))
            .toList();
    return new ReadingGroup(
        group,
        Groups.type(listing),
        positions.getOrDefault(group, Map.of()),
        others,
        streamsTopics,
        runningStreams.contains(group),
        withMembers.contains(group)
            || listing
                .groupState()
                .filter(state -> state != GroupState.EMPTY && state != GroupState.DEAD)
                .isPresent(),
        withPendingOffsets.contains(group));
  }

  /** Asks about all groups of one kind in one call. A group that has gone since is passed over. */
  private <T> void each(
      Predicate<GroupListing> kind,
      Function<List<String>, Map<String, KafkaFuture<T>>> ask,
      BiConsumer<String, T> use) {
    List<String> names = names(kind);
    if (names.isEmpty()) {
      return;
    }
    ask.apply(names)
        .forEach(
            (group, answer) -> {
              try {
                use.accept(group, answer.get());
              } catch (ExecutionException | InterruptedException e) {
                if (e.getCause() instanceof AuthorizationException) {
                  forbidden.add(group);
                } else if (!(e.getCause() instanceof GroupIdNotFoundException)) {
                  throw connection.explain("describe group " + Groups.shown(group), e);
                }
              }
            });
  }

  private List<String> names(Predicate<GroupListing> wanted) {
    return listed.stream().filter(wanted).map(GroupListing::groupId).toList();
  }

  private void addTopics(String group, Set<TopicPartition> partitions) {
    partitions.forEach(partition -> topicsOf(group).add(partition.topic()));
  }

  private Set<String> topicsOf(String group) {
    return topicsRead.computeIfAbsent(group, unused -> new TreeSet<>());
  }
}

package dev.kpart.internal.groups;

import dev.kpart.internal.offsets.PartitionId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A group of any kind at one moment.
 *
 * @param state as Kafka spells it, such as Stable, Empty or PreparingRebalance
 * @param assignor empty where there is none
 * @param coordinator a broker's id, or -1
 * @param members in order of name
 * @param inputs the topics that the broker knows it to read, even without members: those of each
 *     subtopology on the Streams protocol, and all of a share group
 */
public record GroupSnapshot(
    String group,
    Kind kind,
    String state,
    String assignor,
    int coordinator,
    List<GroupMember> members,
    List<List<String>> inputs,
    GroupCommits commits) {
  /**
   * Streams commits a version (1 or 2) and a time (or -1) in Base64, which outlives its members.
   */
  private static final Pattern STREAMS_METADATA =
      Pattern.compile("(A[Qg]AAA[\\w+/]{7}|A[fv]/{10})[\\w+/=]*");

  /** The protocol that its members speak. */
  public enum Kind {
    CLASSIC,
    CONSUMER,
    STREAMS,
    SHARE;

    public boolean isConsumerGroup() {
      return this == CLASSIC || this == CONSUMER;
    }
  }

  public GroupSnapshot {
    members = members.stream().sorted(GroupMember.ORDER).toList();
  }

  public GroupSnapshot withCommits(GroupCommits fetched) {
    return new GroupSnapshot(group, kind, state, assignor, coordinator, members, inputs, fetched);
  }

  /** Takes the topics by member id. */
  public GroupSnapshot withSubscriptions(Map<String, Set<String>> topics) {
    List<GroupMember> told =
        members.stream().map(member -> member.withSubscription(topics.get(member.id()))).toList();
    return new GroupSnapshot(group, kind, state, assignor, coordinator, told, inputs, commits);
  }

  /** A group of another protocol, such as Connect's workers, shows only its state. */
  public boolean hasMembers() {
    return !members.isEmpty() || !Set.of("Empty", "Dead", "Unknown").contains(state);
  }

  /** Returns whether no rebalance is in progress. */
  public boolean isSettled() {
    return state.equals("Stable") || !hasMembers();
  }

  public Map<PartitionId, GroupMember> owners() {
    Map<PartitionId, GroupMember> owners = new HashMap<>();
    members.forEach(member -> member.assignment().forEach(p -> owners.put(p, member)));
    return owners;
  }

  public Set<String> assignedTopics() {
    return members.stream()
        .flatMap(member -> member.assignment().stream())
        .map(PartitionId::topic)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Returns the topics that its members are known to ask for. */
  public Set<String> subscribedTopics() {
    return members.stream()
        .flatMap(member -> Stream.ofNullable(member.subscription()))
        .flatMap(Set::stream)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Returns the topics that it reads or has offsets on. Offsets outlive a subscription. */
  public Set<String> topics() {
    Set<String> topics = new TreeSet<>(assignedTopics());
    topics.addAll(commits.topics());
    inputs.forEach(topics::addAll);
    return topics;
  }

  /** Returns whether its protocol, its assignor or the way it commits is that of Kafka Streams. */
  public boolean runsStreams() {
    return kind == Kind.STREAMS
        || assignor.equals("stream")
        || commits.offsets().values().stream()
            .anyMatch(commit -> STREAMS_METADATA.matcher(commit.metadata()).matches());
  }

  /** Returns its name, with its kind unless that is a consumer group. */
  public String shown() {
    return GroupNotes.shown(group)
        + switch (kind) {
          case CLASSIC, CONSUMER -> "";
          case STREAMS -> " (a Streams group)";
          case SHARE -> " (a share group)";
        };
  }
}

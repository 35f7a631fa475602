package dev.kpart.internal.groups;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.offsets.PartitionId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A classic group whose members ask for different topics. Its leader deals the partitions, and
 * KafkaJS deals its own topics to every member, whatever the others ask for.
 */
public record MixedSubscriptions(GroupSnapshot group) {
  private static final int NAMED = 4;

  public static Optional<MixedSubscriptions> of(GroupSnapshot group) {
    return Optional.of(new MixedSubscriptions(group))
        .filter(mixed -> group.kind() == GroupSnapshot.Kind.CLASSIC && mixed.sides().size() > 1);
  }

  /** Returns the partitions that were given to a member that does not ask for their topic. */
  public Set<PartitionId> misdealt() {
    Set<PartitionId> misdealt = new TreeSet<>();
    sides()
        .forEach(
            (topics, members) ->
                given(members).stream()
                    .filter(p -> !topics.contains(p.topic()))
                    .forEach(misdealt::add));
    return misdealt;
  }

  /** Returns the topics that a member asks for, and of which none was given anything. */
  public Set<String> undealt() {
    Set<String> undealt = group.subscribedTopics();
    undealt.removeAll(group.assignedTopics());
    return undealt;
  }

  public Finding finding(boolean isError, List<PartitionId> unread, long lag) {
    StringBuilder message =
        new StringBuilder(
            "The members of group %s subscribe to different topics, and its leader did not deal them accordingly. Nobody reads %s, where the lag is %s."
                .formatted(group.shown(), Words.list(unread, NAMED), Words.number(lag)));
    sides().entrySet().stream()
        .limit(NAMED)
        .forEach(side -> message.append('\n').append(describe(side.getKey(), side.getValue())));
    return GroupCode.MIXED_SUBSCRIPTIONS.errorIf(
        isError,
        message.toString(),
        "Give each service a group id of its own, or subscribe every member to the same topics."
            + " KafkaJS, for one, deals only its leader's topics. A new group id has no offsets, so"
            + " set them before it starts.");
  }

  private Map<Set<String>, List<GroupMember>> sides() {
    Map<Set<String>, List<GroupMember>> sides = new LinkedHashMap<>();
    for (GroupMember member : group.members()) {
      if (member.subscription() != null) {
        sides
            .computeIfAbsent(new TreeSet<>(member.subscription()), unused -> new ArrayList<>())
            .add(member);
      }
    }
    return sides;
  }

  private static List<PartitionId> given(List<GroupMember> members) {
    return members.stream().flatMap(member -> member.assignment().stream()).sorted().toList();
  }

  private static String describe(Set<String> topics, List<GroupMember> members) {
    List<PartitionId> given = given(members);
    return Words.sentence(
        "%s %s %s, and %s given %s"
            .formatted(
                Words.list(members.stream().map(GroupMember::shown).toList(), 2),
                members.size() == 1 ? "wants" : "want",
                topics.isEmpty() ? "no topic" : Words.list(List.copyOf(topics), NAMED),
                members.size() == 1 ? "was" : "were",
                given.isEmpty() ? "nothing" : Words.list(given, NAMED)));
  }
}

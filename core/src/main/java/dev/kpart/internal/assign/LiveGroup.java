package dev.kpart.internal.assign;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.offsets.TopicOffsets;
import dev.kpart.plan.AssignReport;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A consumer group as the cluster shows it, with the offsets of those of its topics that exist. */
public record LiveGroup(GroupSnapshot snapshot, List<TopicOffsets> offsets, List<Finding> notes) {
  public LiveGroup {
    if (offsets.isEmpty()) {
      throw new BadInputException(
          Prose.of(
              "Group %s has no partitions and no offsets that this principal may see; describe it"
                  + " with %s.",
              snapshot.shown(), Flag.TOPICS.and(Flag.CONSUMERS)));
    }
  }

  /** Offsets outlive a subscription, so they name the topics only when no assignment does. */
  public static Set<String> topicsOf(GroupSnapshot group) {
    Set<String> topics =
        group.assignedTopics().isEmpty() || !group.isSettled()
            ? group.topics()
            : group.assignedTopics();
    topics.addAll(group.subscribedTopics());
    return topics;
  }

  /** Throws unless the group has owners from which a comparison can start. */
  public static void requireOwners(GroupSnapshot group) {
    if (group.members().isEmpty()) {
      throw new BadInputException(
          Prose.of(
              "Group %s has no members now; %s to see how N would share its lag.",
              group.shown(), Flag.CONSUMERS.add("N")));
    }
    if (!group.isSettled()) {
      throw new IncompleteException(
          Prose.of(
              "Group %s is still %s, so its owners are not settled; try again, or %s to simulate"
                  + " it.",
              group.shown(), group.state(), Flag.CONSUMERS.add(group.members().size())));
    }
  }

  Map<String, Integer> topics() {
    Map<String, Integer> topics = new TreeMap<>();
    offsets.forEach(topic -> topics.put(topic.topic(), topic.starts().length));
    return topics;
  }

  Lag lag() {
    Map<PartitionId, Long> positions = snapshot.commits().positions();
    Map<PartitionId, Long> lag = new HashMap<>();
    offsets.forEach(topic -> topic.partitions().forEach(p -> lag.put(p, topic.lag(p, positions))));
    return new Lag(lag);
  }

  /**
   * Returns the topics known only by their committed offsets, which it may have stopped reading.
   */
  List<String> formerTopics() {
    Set<String> former = topics().keySet();
    former.removeAll(snapshot.assignedTopics());
    former.removeAll(snapshot.subscribedTopics());
    return List.copyOf(former);
  }

  /** Counts the partitions that hold records but no committed offset. */
  long uncommitted() {
    return lag().byPartition().entrySet().stream()
        .filter(
            lag -> lag.getValue() > 0 && !snapshot.commits().offsets().containsKey(lag.getKey()))
        .count();
  }

  /** Returns whether the simulation can go by what each member really subscribes to. */
  boolean usesSubscriptions() {
    List<@Nullable Set<String>> all =
        snapshot.members().stream()
            .<@Nullable Set<String>>map(GroupMember::subscription)
            .distinct()
            .toList();
    return all.stream().allMatch(Objects::nonNull)
        && (all.size() == 1 || Limits.allowsUnequal(snapshot.members().size(), topics()));
  }

  /** Null for an assignor that Kafka does not ship. The broker's range is also called "range". */
  @Nullable Assignor assignor() {
    return Assignor.find(snapshot.assignor())
        .map(
            found ->
                found == Assignor.RANGE && snapshot.kind() == GroupSnapshot.Kind.CONSUMER
                    ? Assignor.SERVER_RANGE
                    : found)
        .orElse(null);
  }

  AssignReport.Group summary() {
    Assignor known = assignor();
    String name = known != null ? known.label() : snapshot.assignor();
    return new AssignReport.Group(
        snapshot.group(),
        Words.of(snapshot.kind()),
        name.isEmpty() || snapshot.members().isEmpty() ? null : name,
        snapshot.members().size(),
        lag().byPartition().values().stream().reduce(0L, Long::sum));
  }

  /**
   * The members in order of name. Where their subscriptions are not used, each gets every topic.
   */
  List<AssignedMember> owners(boolean asIfStatic) {
    Function<GroupMember, String> naming = naming();
    Set<String> all = topics().keySet();
    boolean told = usesSubscriptions();
    return snapshot.members().stream()
        .sorted(Comparator.comparing(naming))
        .map(
            member -> {
              String name = naming.apply(member);
              Set<String> topics = new TreeSet<>(all);
              if (told) {
                topics.retainAll(requireNonNull(member.subscription()));
              }
              String instanceId =
                  member.instanceId() == null && asIfStatic ? name : member.instanceId();
              return new AssignedMember(
                  new Participant(name, member.clientId(), instanceId, topics),
                  member.id(),
                  member.assignment());
            })
        .toList();
  }

  /** The most familiar name that tells all members apart. */
  private Function<GroupMember, String> naming() {
    Function<GroupMember, String> configured =
        member -> Objects.requireNonNullElse(member.instanceId(), member.clientId());
    Function<GroupMember, String> withHost =
        member -> configured.apply(member) + "@" + member.host();
    return Stream.of(configured, withHost)
        .filter(
            naming ->
                snapshot.members().stream()
                        .map(naming)
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .count()
                    == snapshot.members().size())
        .findFirst()
        .orElse(GroupMember::id);
  }
}

package dev.kpart.cluster.internal.lag;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.Groups;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import dev.kpart.internal.lag.LagReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out why one group is behind. It joins no group and commits nothing. */
public record ClusterLag(Connection connection, Consumer<String> log) {
  /** Enough for a member whose polls are slow, where others show that commits are frequent. */
  private static final Duration FOR_SLOW_POLLS = Duration.ofSeconds(30);

  /** Enough for a commit of Kafka Connect, or two of Kafka Streams. */
  private static final Duration FOR_RARE_COMMITS = Duration.ofSeconds(70);

  /** Watches for this long; if that is null, for as long as the group's commits make necessary. */
  public LagReport explain(String name, @Nullable Duration length) {
    ObservedGroup group = observe(name, length);
    NextRecords next =
        NextRecords.read(
            connection,
            group.partitions().stream()
                .filter(p -> p.lag() > ObservedPartition.HARMLESS_LAG)
                .toList());
    List<Stall> stalls = Stalls.of(group, Stalls.candidates(group), next, Instant.now());
    PartitionStates states = new PartitionStates(group, stalls, next);
    Backlog backlog =
        Backlog.read(
            connection,
            group,
            group.partitions().stream()
                .filter(p -> states.of(p) == LagReport.State.BEHIND)
                .toList(),
            next);
    List<Finding> notes = new ArrayList<>(connection.notes());
    backlog.failures().forEach((topic, why) -> notes.add(LagNotes.keysUnread(topic, why)));
    return new LagReports(group, stalls, states, next)
        .report(new Bottlenecks(group, states, backlog).find(), notes);
  }

  private ObservedGroup observe(String name, @Nullable Duration length) {
    Groups groups = new Groups(connection);
    Observation observation =
        new Observation(
            connection, Map.of(name, groups.describe(name)), topic -> true, groups::failForbidden);
    requireWhole(name, observation, observation.groups());
    Duration first = requireNonNullElse(length, StalledGroups.USUAL_LENGTH);
    log.accept(
        "Watching group " + Groups.shown(name) + " for " + Words.duration(first.toMillis()) + ".");
    observation.continueUntil(first, () -> false);
    ObservedGroup soFar = observation.groups().get(0);
    if (length == null && !unmeasured(soFar).isEmpty()) {
      log.accept(
          "Some members have hardly committed; watching for up to "
              + Words.duration(FOR_RARE_COMMITS.toMillis())
              + " in all.");
      observation.continueUntil(FOR_SLOW_POLLS, () -> unmeasured(soFar).isEmpty());
      observation.continueUntil(
          FOR_RARE_COMMITS, () -> unmeasured(soFar).isEmpty() || onlySilentOnesRemain(soFar));
    }
    List<ObservedGroup> finished = observation.finish();
    requireWhole(name, observation, finished);
    return finished.get(0);
  }

  /** The members with records to read whose commit interval has not shown yet. */
  private static List<ObservedMember> unmeasured(ObservedGroup group) {
    return group.members().stream()
        .filter(member -> !member.showsItsInterval())
        .filter(
            member ->
                member.partitions().stream()
                    .anyMatch(
                        p ->
                            p.lag() > ObservedPartition.HARMLESS_LAG
                                && (p.hasCommit() || p.arrivals() > 0)))
        .toList();
  }

  private static boolean onlySilentOnesRemain(ObservedGroup group) {
    return group.members().stream()
            .anyMatch(member -> member.commits().size() >= Stalls.COMMITS_OF_A_BUSY_MEMBER)
        && unmeasured(group).stream().allMatch(member -> member.commits().isEmpty());
  }

  /** The cause may lie in any topic, so there is no answer without all of them. */
  private static void requireWhole(
      String name, Observation observation, List<ObservedGroup> groups) {
    if (!observation.failures().isEmpty()) {
      throw new IncompleteException(observation.failures().values().iterator().next());
    }
    if (groups.isEmpty() || groups.get(0).all().isEmpty()) {
      throw new BadInputException(
          "Group "
              + Groups.shown(name)
              + " has no partitions and no offsets that this principal may see; check its name and"
              + " the ACLs of its topics.");
    }
  }
}

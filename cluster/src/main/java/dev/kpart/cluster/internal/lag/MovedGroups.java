package dev.kpart.cluster.internal.lag;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateTopic;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.lag.ObservedGroup;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the offsets that a finished migration has left behind on its source. */
final class MovedGroups {
  private final Connection connection;
  private final Map<String, Optional<State>> byTarget = new HashMap<>();
  private @Nullable Set<String> topics;

  MovedGroups(Connection connection) {
    this.connection = connection;
  }

  /** Leaves out each source that the group has neither read nor committed on since it was moved. */
  ObservedGroup withoutSources(ObservedGroup group) {
    Set<String> committed = group.after().commits().topics();
    if (committed.size() < 2) {
      return group;
    }
    Set<String> left =
        committed.stream()
            .flatMap(target -> byTarget.computeIfAbsent(target, this::finished).stream())
            .filter(state -> standsWhereItWasMoved(group, state))
            .map(state -> state.setup.source())
            .collect(Collectors.toCollection(HashSet::new));
    left.removeAll(group.readTopics());
    return left.isEmpty() ? group : group.without(left);
  }

  private static boolean standsWhereItWasMoved(ObservedGroup group, State state) {
    State.Group moved = state.groups.get(group.name());
    return moved != null
        && group.all().stream()
            .filter(p -> p.id.topic().equals(state.setup.source()))
            .allMatch(
                p ->
                    p.last().committed() < 0
                        || (p.id.partition() < moved.committed.length
                            && p.last().committed() == moved.committed[p.id.partition()]));
  }

  /** A state that cannot be read excuses nobody. */
  private Optional<State> finished(String target) {
    if (topics == null) {
      topics = connection.topicNames();
    }
    try {
      return Stream.of(TopicInfo.STATE_PREFIX + target, TopicInfo.PLAIN_STATE_PREFIX + target)
          .filter(topics::contains)
          .findFirst()
          .map(name -> new StateTopic(connection, name).peek())
          .filter(state -> state.done() && state.setup.sourceCluster() == null)
          .filter(
              state ->
                  connection
                      .describeIfExists(state.setup.source())
                      .filter(source -> source.id().toString().equals(state.setup.sourceId()))
                      .isPresent());
    } catch (IncompleteException | BadInputException e) {
      return Optional.empty();
    }
  }
}

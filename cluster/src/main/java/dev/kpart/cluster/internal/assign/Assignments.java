package dev.kpart.cluster.internal.assign;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.internal.Retry;
import dev.kpart.internal.assign.Assignor;
import dev.kpart.internal.assign.Comparison;
import dev.kpart.internal.assign.LiveComparison;
import dev.kpart.internal.assign.LiveGroup;
import dev.kpart.internal.assign.MemberList;
import dev.kpart.internal.assign.Protocol;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.plan.AssignReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.consumer.StickyAssignor;
import org.apache.kafka.coordinator.group.assignor.UniformAssignor;

/** Compares the chosen assignors, or all if none is chosen, by running Kafka's own. */
public final class Assignments {
  private Assignments() {}

  public static AssignReport ofDescribed(
      Map<String, Integer> topics, MemberList members, Set<Assignor> chosen, String scenario) {
    return Comparison.ofDescribed(topics, members, chosen, scenario, Assignments::protocol);
  }

  /** If the group's own members are needed, it waits for a rebalance in progress to end. */
  public static AssignReport ofLive(
      Connection connection,
      String name,
      MemberList members,
      Set<Assignor> chosen,
      String scenario) {
    GroupObserver observer = new GroupObserver(connection);
    GroupSnapshot group =
        Retry.until(
            connection.timeout(),
            () -> observer.consumerGroup(name),
            now -> now.isSettled() || !members.isEmpty());
    if (members.isEmpty()) {
      LiveGroup.requireOwners(group);
    }
    List<TopicInfo> topics =
        LiveGroup.topicsOf(group).stream()
            .map(connection::describeIfExists)
            .flatMap(Optional::stream)
            .toList();
    List<Finding> notes = new ArrayList<>();
    GroupCommits commits =
        observer
            .commits(
                List.of(name),
                topics.stream().flatMap(topic -> topic.topicPartitions().stream()).toList(),
                notes)
            .getOrDefault(name, GroupCommits.NONE);
    LiveGroup live =
        new LiveGroup(
            group.withCommits(commits),
            topics.stream().map(connection.offsets()::of).toList(),
            notes);
    return LiveComparison.of(live, members, chosen, scenario, Assignments::protocol);
  }

  private static Protocol protocol(Assignor assignor) {
    return switch (assignor) {
      case RANGE -> new ClassicProtocol(RangeAssignor::new);
      case ROUNDROBIN -> new ClassicProtocol(RoundRobinAssignor::new);
      case STICKY -> new ClassicProtocol(StickyAssignor::new);
      case COOPERATIVE_STICKY -> new ClassicProtocol(CooperativeStickyAssignor::new);
      case UNIFORM -> new ConsumerProtocol(new UniformAssignor());
      case SERVER_RANGE ->
          new ConsumerProtocol(new org.apache.kafka.coordinator.group.assignor.RangeAssignor());
    };
  }
}

package dev.kpart.cluster.internal.assign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Finding;
import dev.kpart.cluster.AssignmentSimulation;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.assign.Assignor;
import dev.kpart.internal.assign.MemberList;
import dev.kpart.plan.AssignReport;
import dev.kpart.plan.AssignReport.Member;
import dev.kpart.plan.AssignReport.Outcome;
import dev.kpart.plan.AssignReport.Step;
import dev.kpart.testkit.internal.SharedBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The simulation against real consumer groups of both protocols. */
class RealGroupsIT {
  private static final List<String> NAMES = List.of("pod-1", "pod-2", "pod-10");

  private static Connection connection;
  private static Map<String, Integer> topics;

  @BeforeAll
  static void createTopics() {
    connection = Connection.open(SharedBroker.bootstrapServers());
    topics =
        new TreeMap<>(
            Map.of(SharedBroker.topic("assign-a", 7), 7, SharedBroker.topic("assign-b", 5), 5));
  }

  @AfterAll
  static void disconnect() {
    connection.close();
  }

  @ParameterizedTest
  @EnumSource(Assignor.class)
  void predictsAGroupThroughAJoinAndALeave(Assignor assignor) {
    Outcome predicted =
        simulation(assignor).scenario("join:pod-3,leave:pod-1").run().assignors().get(0);
    try (RealGroup group = started(assignor, false)) {
      assertShares(group, predicted.members(), predicted.ownersCertain());

      Outcome live = live(group.id, new MemberList()).assignors().get(0);
      assertThat(live.assignor()).isEqualTo(assignor.label());
      assertShares(group, live.members(), true);

      assertStep(group, predicted, 0, () -> group.start("pod-3", topics.keySet()));
      assertStep(group, predicted, 1, () -> group.stop("pod-1"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"COOPERATIVE_STICKY", "SERVER_RANGE"})
  void predictsThatAStaticRestartCostsNothing(Assignor assignor) {
    Outcome predicted =
        simulation(assignor)
            .staticMembership(true)
            .scenario("restart:pod-2")
            .run()
            .assignors()
            .get(0);
    try (RealGroup group = started(assignor, true)) {
      Map<String, Set<String>> before = group.owners();
      assertStep(
          group,
          predicted,
          1,
          () -> {
            group.stop("pod-2");
            group.start("pod-2", topics.keySet());
          });
      assertThat(group.owners()).isEqualTo(before);
      assertThat(predicted.restartsGetPartitionsBack()).isEqualTo(AssignReport.Promise.YES);
    }
  }

  @Test
  void predictsAddedPartitions() {
    String topic = SharedBroker.topic("assign-grown", 4);
    Outcome predicted =
        AssignmentSimulation.of(Map.of(topic, 4))
            .member("x", List.of())
            .member("y", List.of())
            .assignor("range")
            .scenario("add-partitions:3")
            .run()
            .assignors()
            .get(0);
    try (RealGroup group = new RealGroup(Assignor.RANGE, false)) {
      List.of("x", "y").forEach(name -> group.start(name, List.of(topic)));
      group.settle(4);
      SharedBroker.get().growTopic(topic, 7);
      assertThat(live(group.id, new MemberList()).findings())
          .extracting(Finding::code)
          .containsExactly("unowned-partitions");
      group.settle(7);
      assertShares(group, predicted.steps().get(0).members(), true);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RANGE", "SERVER_RANGE"})
  void simulatesWithEachMembersOwnSubscription(Assignor assignor) {
    String first = topics.keySet().iterator().next();
    try (RealGroup group = new RealGroup(assignor, false)) {
      group.start("both", topics.keySet());
      group.start("one", List.of(first));
      group.settle(12);

      AssignReport report = live(group.id, new MemberList());
      assertThat(report.assignors()).hasSize(6);
      assertShares(group, report.assignors().get(0).members(), true);
      assertThat(
              report.assignors().stream()
                  .flatMap(outcome -> outcome.members().stream())
                  .filter(member -> member.member().equals("one"))
                  .flatMap(member -> member.partitions().stream()))
          .isNotEmpty()
          .allMatch(partition -> partition.startsWith(first));
      assertThat(report.findings())
          .extracting(Finding::code)
          .doesNotContain("unequal-subscriptions", "assumed-subscriptions");
    }
  }

  @Test
  void saysThatAnEmptyGroupsTopicsAreOnlyThoseItHasOffsetsOn() {
    String group = SharedBroker.uniqueName("stopped");
    topics.keySet().forEach(topic -> SharedBroker.commit(group, topic, Map.of(0, 0L)));
    MemberList memberList = new MemberList();
    memberList.addUnnamed(2);

    assertThat(live(group, memberList).findings())
        .extracting(Finding::code)
        .startsWith("topics-from-offsets");
  }

  /** Kafka's range assignor under a name that kpart does not know. */
  public static final class HomeMadeAssignor extends RangeAssignor {
    @Override
    public String name() {
      return "home-made";
    }
  }

  @Test
  void showsACustomAssignorAsItIsAndRecommendsNothing() {
    try (RealGroup group =
        new RealGroup(
            "partition.assignment.strategy=" + HomeMadeAssignor.class.getName(), false, false)) {
      NAMES.forEach(name -> group.start(name, topics.keySet()));
      group.settle(12);

      AssignReport report =
          Assignments.ofLive(connection, group.id, new MemberList(), Set.of(), "join");
      assertThat(report.assignors())
          .extracting(Outcome::assignor)
          .startsWith("home-made")
          .hasSize(7);
      assertShares(group, report.assignors().get(0).members(), true);
      assertThat(report.findings())
          .extracting(Finding::code)
          .contains("custom-assignor")
          .doesNotContain("better-assignor");
    }
  }

  @Test
  void givesNoOwnersWhileAGroupIsRebalancing() {
    try (RealGroup group = started(Assignor.RANGE, false);
        Connection impatient =
            Connection.open(SharedBroker.bootstrapServers(), Map.of(), Duration.ofSeconds(3))) {
      // The others are not polled, so they never rejoin.
      group.stop("pod-1");
      assertThatThrownBy(
              () -> Assignments.ofLive(impatient, group.id, new MemberList(), Set.of(), ""))
          .isInstanceOf(IncompleteException.class)
          .hasMessageContaining("--consumers 2");
    }
  }

  @Test
  void anEmptyGroupNeedsAMemberCountAndAMissingOneIsRefused() {
    String topic = SharedBroker.topic("assign-lag", 1);
    SharedBroker.write(topic, List.of("a", "b", "c"));
    String group = SharedBroker.uniqueName("assign-empty");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> live(group, new MemberList()))
        .withMessageContaining("no consumer group");

    SharedBroker.commit(group, topic, Map.of(0, 1L));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> live(group, new MemberList()))
        .withMessageContaining("--consumers");
    MemberList two = new MemberList();
    two.addUnnamed(2);
    assertThat(live(group, two).assignors()).extracting(Outcome::worstLag).containsOnly(2L);
  }

  private static AssignmentSimulation simulation(Assignor assignor) {
    AssignmentSimulation simulation = AssignmentSimulation.of(topics).assignor(assignor.label());
    NAMES.forEach(name -> simulation.member(name, List.of()));
    return simulation;
  }

  private static RealGroup started(Assignor assignor, boolean isStatic) {
    RealGroup group = new RealGroup(assignor, isStatic);
    NAMES.forEach(name -> group.start(name, topics.keySet()));
    group.settle(12);
    return group;
  }

  private static AssignReport live(String group, MemberList memberList) {
    return Assignments.ofLive(connection, group, memberList, Set.of(), "");
  }

  private static void assertStep(RealGroup group, Outcome predicted, int index, Runnable change) {
    Step step = predicted.steps().get(index);
    Map<String, Set<String>> before = group.owners();
    int rebalances = group.rebalances();
    int revoked = group.revoked();
    change.run();
    group.settle(12);

    assertShares(group, step.members(), predicted.ownersCertain());
    assertThat(group.rebalances() - rebalances).as(step.event()).isEqualTo(step.rebalances());
    // What the broker's range moves depends on where a random member id sorts.
    if (predicted.ownersCertain() || !predicted.assignor().equals("server-range")) {
      long moved =
          group.owners().entrySet().stream()
              .flatMap(
                  now ->
                      now.getValue().stream()
                          .filter(p -> !before.getOrDefault(now.getKey(), Set.of()).contains(p)))
              .count();
      assertThat(moved).as(step.event()).isEqualTo(step.moved());
      assertThat(group.revoked() - revoked).as(step.event()).isEqualTo(step.paused());
    }
  }

  private static void assertShares(RealGroup group, List<Member> expected, boolean exactOwners) {
    Map<String, Set<String>> owners =
        expected.stream()
            .collect(Collectors.toMap(Member::member, m -> Set.copyOf(m.partitions())));
    if (exactOwners) {
      assertThat(group.owners()).isEqualTo(owners);
    }
    assertThat(group.owners().values().stream().map(Set::size).sorted())
        .containsExactlyElementsOf(owners.values().stream().map(Set::size).sorted().toList());
  }
}

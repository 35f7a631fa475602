package dev.kpart.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kpart.Finding;
import dev.kpart.plan.AssignReport;
import dev.kpart.plan.AssignReport.Member;
import dev.kpart.plan.AssignReport.Move;
import dev.kpart.plan.AssignReport.Outcome;
import dev.kpart.plan.AssignReport.Promise;
import dev.kpart.plan.AssignReport.Step;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected figures were measured with real groups on Kafka 4.3.1. */
class AssignmentSimulationTest {
  private static final Map<String, Integer> THREE_BY_THREE = Map.of("a", 3, "b", 3, "c", 3);

  @Test
  void rangeLeavesSevenOfTenIdle() {
    AssignReport report = AssignmentSimulation.of(THREE_BY_THREE).consumers(10).run();
    assertThat(report.assignors())
        .extracting(o -> o.assignor() + " " + o.idle() + " " + o.keepsNumbersTogether())
        .containsExactly(
            "range 7 YES",
            "roundrobin 1 NO",
            "sticky 1 NO",
            "cooperative-sticky 1 NO",
            "uniform 1 NO",
            "server-range 7 YES");
    assertThat(report.findings())
        .extracting(Finding::code)
        .contains("idle-members", "floor", "better-assignor");
  }

  @ParameterizedTest
  @CsvSource({
    "range, t-0 t-1|t-2 t-3|t-4 t-5|t-6",
    "server-range, t-0 t-1|t-2 t-3|t-4 t-5|t-6",
    "roundrobin, t-0 t-4|t-1 t-5|t-2 t-6|t-3"
  })
  void sevenPartitionsOverFour(String assignor, String owners) {
    assertThat(owners(only(group(7, 4).assignor(assignor)).members())).isEqualTo(owners);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sticky", "cooperative-sticky", "uniform"})
  void stickyAssignorsBalanceAndMoveTheLeast(String assignor) {
    assertThat(only(group(7, 4).assignor(assignor)).members())
        .extracting(m -> m.partitions().size())
        .containsExactlyInAnyOrder(2, 2, 2, 1);
    assertThat(only(group(12, 3).assignor(assignor).scenario("join")).moved()).isEqualTo(3);
    assertThat(only(group(12, 4).assignor(assignor).scenario("leave")).moved()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "range, join:bb, 4",
    "range, join:z, 6",
    "server-range, join:bb, 4",
    "server-range, join:z, 6",
    "roundrobin, join:z, 9"
  })
  void otherAssignorsMoveMoreBothWays(String assignor, String join, int moved) {
    AssignmentSimulation simulation =
        named(12, "a", "b", "c").staticMembership(true).assignor(assignor);
    Outcome outcome = only(simulation.scenario(join + ",leave"));
    assertThat(outcome.steps()).extracting(Step::moved).containsExactly(moved, 0, moved);
    assertThat(outcome.ownersCertain()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "range, false, rolling-restart, 6, 15",
    "cooperative-sticky, false, rolling-restart, 9, 3",
    "uniform, false, rolling-restart, 6, 3",
    "range, true, rolling-restart, 0, 0",
    "cooperative-sticky, true, rolling-restart, 0, 0",
    "uniform, true, rolling-restart, 0, 0",
    "uniform, true, slow-rolling-restart, 6, 3"
  })
  void rollingRestart(
      String assignor, boolean isStatic, String scenario, int rebalances, int paused) {
    Outcome outcome =
        only(group(3, 3).assignor(assignor).staticMembership(isStatic).scenario(scenario));
    assertThat(outcome.rebalances()).isEqualTo(rebalances);
    assertThat(outcome.paused()).isEqualTo(paused);
    assertThat(outcome.restartsGetPartitionsBack())
        .isEqualTo(rebalances == 0 ? Promise.YES : Promise.BY_CHANCE);
  }

  @Test
  void nobodyReadsAStoppedStaticMembersPartitions() {
    Outcome outcome =
        only(group(6, 3).assignor("uniform").staticMembership(true).scenario("restart,leave"));
    assertThat(outcome.steps()).extracting(Step::unread).containsExactly(2, 0, 2, 0);
    assertThat(outcome.steps()).extracting(Step::rebalances).containsExactly(0, 0, 0, 1);
  }

  @Test
  void distinctClientIdsGetTheirRangesBackInStringOrder() {
    Outcome outcome =
        only(named(3, "pod-1", "pod-2", "pod-10").assignor("range").scenario("rolling-restart"));
    assertThat(owners(outcome.members())).isEqualTo("t-0|t-2|t-1");
    assertThat(outcome.restartsGetPartitionsBack()).isEqualTo(Promise.YES);
    assertThat(only(named(3, "app", "app-2").assignor("range")).ownersCertain()).isFalse();
    assertThat(only(named(3, "a", "b").assignor("server-range")).ownersCertain()).isFalse();
  }

  @Test
  void addedPartitionsAreNotMovesButCanCauseThem() {
    Outcome range = only(named(4, "a", "b").assignor("range").scenario("add-partitions:t:2"));
    assertThat(range.steps().get(0).moves()).containsExactly(new Move("t-2", "b", "a"));
    assertThat(only(named(4, "a", "b").assignor("uniform").scenario("add-partitions:2")).moved())
        .isZero();
  }

  @Test
  void theOnlyMemberCanRestart() {
    assertThat(group(2, 1).scenario("restart").run().assignors())
        .allSatisfy(
            outcome -> {
              assertThat(outcome.steps()).extracting(Step::unread).containsExactly(2, 0);
              assertThat(outcome.restartsGetPartitionsBack()).isEqualTo(Promise.YES);
            });
  }

  @Test
  void everySubscribedPartitionHasOneSubscribedOwnerAtEveryStep() {
    SplittableRandom random = new SplittableRandom(4);
    for (int trial = 0; trial < 25; trial++) {
      Map<String, Integer> topics = Map.of("a", random.nextInt(1, 9), "b", random.nextInt(1, 9));
      AssignReport report =
          AssignmentSimulation.of(topics)
              .member("both", List.of())
              .member("only-a", List.of("a"))
              .consumers(random.nextInt(1, 6))
              .scenario("join:only-b=b,rolling-restart,leave:only-a,join:2")
              .run();
      for (Outcome outcome : report.assignors()) {
        for (Step step : outcome.steps()) {
          assertThat(step.members().stream().flatMap(m -> m.partitions().stream()))
              .doesNotHaveDuplicates()
              .hasSize(report.partitions());
          step.members().stream()
              .filter(m -> m.member().startsWith("only-"))
              .forEach(
                  m ->
                      assertThat(m.partitions())
                          .allMatch(p -> p.charAt(0) == m.member().charAt(5)));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "explode, Unknown scenario step",
    "leave:ghost, no member",
    "leave:3, without members",
    "join:0, from 1 to",
    "join:99999999999, from 1 to",
    "join:5000, '1,000 members'",
    "join:consumer-1, already in the group",
    "join:x=nope, no topic",
    "add-partitions:nope:1, no topic",
    "add-partitions:9999, '10,000 partitions'"
  })
  void refusesABadScenario(String scenario, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(group(3, 3).scenario(scenario)::run)
        .withMessageContaining(message);
  }

  @Test
  void refusesWhatIsTooLargeOrEmpty() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            AssignmentSimulation.of(Map.of("a", 2_000, "b", 1))
                    .consumers(1)
                    .member("x", List.of("a"))
                ::run)
        .withMessageContaining("2,000 partitions with unequal");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> group(3, Integer.MAX_VALUE))
        .withMessageContaining("1,000 members");
    assertThatIllegalArgumentException()
        .isThrownBy(group(10_000, 1_000).scenario("rolling-restart")::run)
        .withMessageContaining("shorter scenario");
    assertThatIllegalArgumentException()
        .isThrownBy(AssignmentSimulation.of(THREE_BY_THREE)::run)
        .withMessageContaining("no members");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> group(3, 3).assignor("fair"))
        .withMessageContaining("cooperative-sticky");
  }

  private static AssignmentSimulation group(int partitions, int consumers) {
    return AssignmentSimulation.of(Map.of("t", partitions)).consumers(consumers);
  }

  private static AssignmentSimulation named(int partitions, String... names) {
    AssignmentSimulation simulation = AssignmentSimulation.of(Map.of("t", partitions));
    Arrays.stream(names).forEach(name -> simulation.member(name, List.of()));
    return simulation;
  }

  private static Outcome only(AssignmentSimulation simulation) {
    return simulation.run().assignors().get(0);
  }

  private static String owners(List<Member> members) {
    return members.stream()
        .map(m -> String.join(" ", m.partitions()))
        .collect(Collectors.joining("|"));
  }
}

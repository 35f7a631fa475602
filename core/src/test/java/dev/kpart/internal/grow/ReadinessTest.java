package dev.kpart.internal.grow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.Schemes;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.KeyLists;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.groups.GroupSnapshot.Kind;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.offsets.TopicOffsets;
import dev.kpart.internal.producers.ProducerSilence;
import dev.kpart.internal.producers.ProducerStatus;
import dev.kpart.internal.producers.WriteHistory;
import dev.kpart.internal.report.Block;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.table.CommittedEnds;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.GrowthReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A topic whose three partitions end at 10, of which retention has emptied the last. */
class ReadinessTest {
  private static final long[] STARTS = {0, 0, 10};
  private static final long[] ENDS = {10, 10, 10};
  private static final ProducerStatus STOPPED =
      new ProducerStatus(ProducerStatus.Kind.STOPPED, Duration.ZERO, "");

  @Test
  void aStoppedGroupThatHasReadEverythingIsNoObstacle() {
    assertThat(states(look(ENDS, group(Kind.CLASSIC, "Empty", 10, 10)), STOPPED)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "CONSUMER, Stable, 10, 2",
    "CLASSIC, Stable, 25, 5",
    "CLASSIC, Empty, 10, 0",
    "SHARE, Stable, 10, 0"
  })
  void onlyRunningGroupsGetTimeForTheRecordsInHand(Kind kind, String state, int most, int time) {
    Duration hold = Duration.ofSeconds(most);
    List<GrowthSnapshot> looks = List.of(look(ENDS, group(kind, state, 10, 10)));
    Duration inHand = RecordsInHand.time(looks, hold);

    assertThat(RecordsInHand.unseen(looks, hold)).hasSize(time == 0 ? 0 : 1);
    assertThat(inHand).hasSeconds(time);
    assertThat(HandoverReadiness.toDrain(hold).plus(inHand)).isLessThan(hold);
  }

  @Test
  void saysWhatEachGroupLacks() {
    assertThat(
            states(
                look(
                    ENDS,
                    group(Kind.CLASSIC, "Stable", 10, 9),
                    group(Kind.CONSUMER, "Stable", 10, 10),
                    group(Kind.CLASSIC, "Empty", 10),
                    group(Kind.CLASSIC, "Empty", 10, 11)),
                STOPPED))
        .containsExactly(
            "group \"g\" is behind",
            "group \"g\" has members",
            "group \"g\" has no offset on p1, where there are records",
            "group \"g\" has an offset past the end of p1, so what it has read cannot be told");
  }

  @Test
  void aShareGroupMustStopButNeedNotCatchUp() {
    assertThat(
            states(
                look(ENDS, group(Kind.SHARE, "Empty", 1), group(Kind.SHARE, "Stable", 1)), STOPPED))
        .containsExactly("group \"g\" (a share group) has members");
  }

  @Test
  void anOpenTransactionIsWaitedFor() {
    assertThat(states(look(new long[] {10, 4, 10}), STOPPED))
        .containsExactly("a transaction is open on p1");
  }

  @Test
  void whileTheTopicIsWrittenNoGroupIsAskedToCatchUp() {
    ProducerSilence silence = new ProducerSilence("orders", null);
    GrowthSnapshot seen = look(ENDS, group(Kind.CLASSIC, "Empty", 10, 9));
    silence.look(STARTS, 0, WriteHistory::new);
    silence.look(ENDS, 500, WriteHistory::new);

    assertThat(states(seen, silence.look(ENDS, 2_499, WriteHistory::new)))
        .containsExactly("orders is still being written");
    assertThat(states(seen, silence.look(ENDS, 2_500, WriteHistory::new)))
        .containsExactly("group \"g\" is behind");
  }

  @Test
  void offsetsAreGivenOnAddedAndEmptyPartitionsOnly() {
    GrowthSnapshot seen = look(ENDS, group(Kind.CLASSIC, "Stable", 10));
    ReadingGroup group = seen.groups().get(0);

    assertThat(seen.missingOffsets(group, OptionalInt.of(3))).containsExactly(2);
    assertThat(seen.missingOffsets(group, OptionalInt.empty())).containsExactly(1, 2);
    assertThat(Readiness.toFinish(seen, () -> true)).hasSize(1);
  }

  @Test
  void aRecordInAnAddedPartitionPutsOrderAtRisk() {
    long[] grown = {10, 10, 10, 0, 1};
    GrowthSnapshot after =
        new GrowthSnapshot(
            List.of(), new TopicOffsets("orders", new long[5], new CommittedEnds(grown, grown)));

    assertThat(OutcomeFindings.changes(look(ENDS), after, group -> List.of()))
        .singleElement()
        .asString()
        .contains("written-during-growth", "p4")
        .doesNotContain("p3");
  }

  @ParameterizedTest
  @CsvSource({
    "app-totals-changelog, compact, 6",
    "app-totals-changelog, compact, 2",
    "app-join-changelog, delete, 6",
    "app-by-user-repartition, delete, 6"
  })
  void aTopicThatStreamsFindsByNameIsNeverToBeCopied(String name, String policy, int to) {
    Source topic = topic(name, policy);
    GrowthAdvice advice = new GrowthAdvice(topic, 3, to, false, GrowthContext.NONE);
    List<Finding> findings = new ArrayList<>(advice.risks());
    findings.addAll(GrowthRisks.ownership(topic, false, () -> List.of("app")));

    GrowthAdvice.Answer answer = advice.answer(findings, null, null, false);

    assertThat(answer.verdict()).isEqualTo(GrowthReport.Verdict.NOT_IN_PLACE);
    assertThat(answer.steps() + " " + findings)
        .contains("kafka-streams-application-reset")
        .doesNotContain("kpart migrate");
  }

  @Test
  void theStepsOfAGrowthStayTypedInItsLayout() {
    try (KeyTable none = KeyLists.none(3)) {
      GrowthFacts facts =
          GrowthFacts.of(none, ForecastAssumptions.given(Schemes.MURMUR2, 3), 6, List.of());
      Layout layout =
          GrowthLayout.of(GrowthFindings.advise(facts, List.of(), null, GrowthContext.NONE));
      Block.Paragraph cause = (Block.Paragraph) layout.blocks(true).get(1);
      Block.Section steps = (Block.Section) layout.blocks(true).get(2);

      assertThat(cause.text().parts()).contains(Flag.TOPIC.to(""));
      assertThat(((Block.Paragraph) steps.content().blocks(true).get(0)).text().parts())
          .hasAtLeastOneElementOfType(NextStep.RunCommand.class);
    }
  }

  @Test
  void anOrdinaryTopicMayBeCalledAChangelog() {
    assertThat(
            GrowthRisks.ownership(topic("price-changelog", "delete"), false, () -> List.of("app")))
        .isEmpty();
  }

  private static Source topic(String name, String policy) {
    return Source.topic(name, 3, Map.of("cleanup.policy", policy)::get, null, List.of(), List.of());
  }

  private static List<String> states(GrowthSnapshot seen, ProducerStatus producers) {
    return Readiness.toAdd(
            seen,
            producers,
            false,
            group ->
                IntStream.range(0, 3)
                    .filter(p -> seen.firstUnread(group)[p] < ENDS[p])
                    .boxed()
                    .toList())
        .stream()
        .map(Obstacle::state)
        .toList();
  }

  private static GrowthSnapshot look(long[] committed, ReadingGroup... groups) {
    return new GrowthSnapshot(
        List.of(groups), new TopicOffsets("orders", STARTS, new CommittedEnds(ENDS, committed)));
  }

  private static ReadingGroup group(Kind kind, String state, long... offsets) {
    Map<PartitionId, GroupCommits.Commit> commits = new HashMap<>();
    IntStream.range(0, offsets.length)
        .forEach(
            p ->
                commits.put(new PartitionId("orders", p), new GroupCommits.Commit(offsets[p], "")));
    GroupSnapshot group =
        new GroupSnapshot(
            "g", kind, state, "", 1, List.of(), List.of(), new GroupCommits(commits, List.of()));
    return ReadingGroup.among(List.of(group), "orders", Set.of("orders")).get(0);
  }
}

package dev.kpart.internal.grow;

import static dev.kpart.internal.grow.OffsetMarks.GIVEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.groups.GroupSnapshot.Kind;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.offsets.PartitionId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A group of the members a and b, and one new partition. */
class OffsetMarksTest {
  private static final PartitionId ADDED = new PartitionId("orders", 3);

  private final OffsetMarks marks = new OffsetMarks();

  @Test
  void whoeverGetsAPartitionThatNobodyHeldIsSafe() {
    assertThat(marks.sort(group(Kind.CONSUMER, "Reconciling", GIVEN, "").snapshot()))
        .containsExactly(ADDED);

    assertThat(marks.doubts(group(Kind.CONSUMER, "Stable", GIVEN, "a"))).isEmpty();
  }

  @Test
  void aClassicGroupThatRebalancesTellsNothing() {
    ReadingGroup rebalancing = group(Kind.CLASSIC, "PreparingRebalance", GIVEN, "");

    assertThat(marks.sort(rebalancing.snapshot())).isEmpty();
    assertThat(marks.doubts(rebalancing)).hasSize(1);
  }

  @Test
  void aFirstOffsetThatIsPendingTellsNothing() {
    ReadingGroup group = group(Kind.CONSUMER, "Stable", GIVEN, "a");
    GroupSnapshot pending =
        group.snapshot().withCommits(new GroupCommits(Map.of(), List.of(ADDED)));

    assertThat(marks.doubts(new ReadingGroup(pending, Map.of(), List.of(), List.of()))).hasSize(1);
  }

  @Test
  void aHolderIsInDoubtUntilItCommitsOrAnotherTakesOver() {
    assertThat(marks.sort(group(Kind.CONSUMER, "Stable", GIVEN, "a").snapshot())).isEmpty();

    assertThat(marks.doubts(group(Kind.CONSUMER, "Stable", GIVEN, "a"))).hasSize(1);
    assertThat(marks.doubts(group(Kind.CONSUMER, "Reconciling", GIVEN, ""))).hasSize(1);
    assertThat(marks.doubts(group(Kind.CONSUMER, "Stable", GIVEN, "b"))).isEmpty();
    assertThat(marks.doubts(group(Kind.CONSUMER, "Stable", "", "a"))).isEmpty();
  }

  private static ReadingGroup group(Kind kind, String state, String mark, String owner) {
    List<GroupMember> members =
        Stream.of("a", "b")
            .map(
                id ->
                    new GroupMember(
                        id, null, id, "host", null, id.equals(owner) ? Set.of(ADDED) : Set.of()))
            .toList();
    GroupCommits commits =
        new GroupCommits(Map.of(ADDED, new GroupCommits.Commit(0, mark)), List.of());
    GroupSnapshot group = new GroupSnapshot("g", kind, state, "", 1, members, List.of(), commits);
    return ReadingGroup.among(List.of(group), "orders", Set.of("orders")).get(0);
  }
}

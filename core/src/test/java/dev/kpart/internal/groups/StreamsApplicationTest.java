package dev.kpart.internal.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.offsets.PartitionId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StreamsApplicationTest {
  @Test
  void anInternalTopicBelongsToTheGroupWithTheLongestFittingName() {
    List<GroupSnapshot> groups = List.of(reader("shop", ""), reader("shop-totals", ""));
    Set<String> topics = Set.of("orders", "shop-totals-store-changelog");

    assertThat(StreamsApplication.among(groups, topics))
        .containsExactly(new StreamsApplication("shop-totals", List.of("orders"), false));
    assertThat(ReadingGroup.among(groups, "orders", topics))
        .extracting(group -> group.streamsWarning().isPresent())
        .containsExactly(false, true);
  }

  @Test
  void aStoppedApplicationIsKnownByHowItCommitted() {
    assertThat(
            StreamsApplication.among(
                List.of(reader("app", "AgAAAZK8pQ1A"), reader("plain", "note")), Set.of("orders")))
        .extracting(StreamsApplication::group)
        .containsExactly("app");
  }

  private static GroupSnapshot reader(String name, String metadata) {
    return new GroupSnapshot(
        name,
        GroupSnapshot.Kind.CLASSIC,
        "Empty",
        "",
        1,
        List.of(),
        List.of(),
        new GroupCommits(
            Map.of(new PartitionId("orders", 0), new GroupCommits.Commit(1, metadata)), List.of()));
  }
}

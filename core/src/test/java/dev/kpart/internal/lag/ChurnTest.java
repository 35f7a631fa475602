package dev.kpart.internal.lag;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupSnapshot;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChurnTest {
  /** Each word is a sample. In it, a letter is a client id, and its digit tells members apart. */
  @ParameterizedTest
  @CsvSource({
    "one restart,                         5, a1b1 a1 a1b2,                           false",
    "a rolling restart under one name,    5, a1a2 a2 a2a3 a3 a3a4,                   false",
    "a rolling restart that adds first,   5, a1b1 a1b1c1 b1c1 b1c1d1 c1d1,           false",
    "scaling up and down,                 5, a1 a1a2 a1a2a3 a1a2 a1,                 false",
    "two deployments ten minutes apart, 200, a1a2 a2a3 a3a4 a3a4 a4a5 a5a6,          false",
    "a visitor,                           5, a1 a1b1 a1 a1b2 a1,                     false",
    "a member that restarts twice,        5, a1b1 a1 a1b2 a1 a1b3,                   true",
    "a static member that does,           5, a1b1 a1b2 a1b3,                         true",
    "one that leaves every five minutes, 300, a1b1 a1b2 a1b3 a1b4,                   true",
    "one with a new name each time,       5, a1b1 a1c1 a1d1 a1e1 a1f1,               true",
    "rebalances with the same members,    5, a1 ~a1 a1 ~a1 a1 ~a1 a1 ~a1 a1,         true",
    "the same a quarter of an hour apart, 450, a1 ~a1 a1 ~a1 a1 ~a1 a1 ~a1 a1,       false"
  })
  void tellsALoopFromOrdinaryChange(String what, double apart, String samples, boolean loop) {
    List<GroupSnapshot> snapshots =
        Stream.of(samples.split(" ", -1)).map(ChurnTest::group).toList();
    List<Double> seconds = IntStream.range(0, snapshots.size()).mapToObj(i -> i * apart).toList();

    assertThat(new Churn(snapshots, seconds).isLoop()).as(what).isEqualTo(loop);
  }

  private static GroupSnapshot group(String word) {
    return new GroupSnapshot(
        "billing",
        GroupSnapshot.Kind.CLASSIC,
        word.startsWith("~") ? "PreparingRebalance" : "Stable",
        "range",
        1,
        Pattern.compile("([a-z])\\d")
            .matcher(word)
            .results()
            .map(id -> new GroupMember(id.group(), null, id.group(1), "host", null, Set.of()))
            .toList(),
        List.of(),
        GroupCommits.NONE);
  }
}

package dev.kpart.internal.lag;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.assign.LiveComparison;
import dev.kpart.internal.assign.LiveGroup;
import dev.kpart.internal.assign.MemberList;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.lag.LagReport.Cause;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.offsets.TopicOffsets;
import dev.kpart.internal.table.CommittedEnds;
import dev.kpart.plan.AssignReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Real consumers, as the sampler saw them. Each is judged when kpart would stop watching, or else
 * at its end.
 */
class RecordedGroupsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          java-classic-rejoins        | UNSTABLE | Member "c" on 127.0.0.1 left | restarts
          java-consumer-rejoins       | UNSTABLE | Member "c" on 127.0.0.1 left | restarts
          librdkafka-rejoins          | UNSTABLE | Member "c" on 127.0.0.1 left | restarts
          kafkajs-rejoins             | UNSTABLE | Member "c" on 127.0.0.1 left | restarts
          java-classic-outlasts       | UNSTABLE | Member "b" on 127.0.0.1 left | probably outlasts max.poll.interval.ms
          java-consumer-outlasts      | UNSTABLE | Member "b" on 127.0.0.1 left | probably outlasts max.poll.interval.ms
          java-classic-outlasts-alone | UNSTABLE | made no progress though      | probably outlasts max.poll.interval.ms
          java-consumer-outlasts-alone| UNSTABLE | made no progress though      | probably outlasts max.poll.interval.ms
          librdkafka-outlasts-alone   | UNSTABLE | Member "b" on 127.0.0.1 left | probably outlasts max.poll.interval.ms
          java-classic-crashes        | STUCK    | orders-1 stands at offset 17 | orders:1 --reset-offsets --to-offset 18
          java-consumer-crashes       | STUCK    | orders-1 stands at offset 17 | orders:1 --reset-offsets --to-offset 18
          java-classic-crashes-alone  | STUCK    | left it in turn              | orders:0 --reset-offsets --to-offset 18
          java-consumer-crashes-alone | STUCK    | left it in turn              | orders:0 --reset-offsets --to-offset 18
          librdkafka-killed           | STUCK    | orders-1 has no commit       | probably crashes each consumer
          kafkajs-throws              | STUCK    | orders-1 stands at offset 17 | orders:1 --reset-offsets --to-offset 18
          java-classic-pauses         | STUCK    | orders-1 stands at offset 17 | --partition 1 --offset 17
          java-consumer-pauses        | STUCK    | orders-1 stands at offset 17 | --partition 1 --offset 17
          kafkajs-two-services | MIXED_SUBSCRIPTIONS | "payments-service" on 127.0.0.1 wants payments | group id of its own
          share-slow           | TOO_FEW_CONSUMERS   | 2 members finish             | outnumber the partitions
          share-gone           | NO_CONSUMER         | has no members               | Start its consumers
          streams-slow         | TOO_FEW_CONSUMERS   | 1 of 1 member is behind      | More consumers will help
          """)
  void namesTheCauseInOneFinding(String scene, Cause cause, String message, String fix)
      throws IOException {
    LagReport report = LagScene.judge(watched(scene));

    assertThat(report.cause()).as(scene).isEqualTo(cause);
    assertThat(report.findings()).hasSize(1);
    assertThat(report.findings().get(0).message()).contains(message);
    assertThat(report.findings().get(0).fix()).contains(fix);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java-classic-rolling-restart",
        "java-consumer-rolling-restart",
        "java-classic-commits-each-minute",
        "kafkajs-healthy",
        "librdkafka-two-services",
        "share-healthy",
        "streams-healthy"
      })
  void aHealthyGroupIsNotAccusedWheneverOneLooks(String scene) throws IOException {
    LagReport report = LagScene.judge(watched(scene));
    assertThat(report.cause()).isEqualTo(Cause.NONE);
    assertThat(report.findings()).isEmpty();

    List<LagSample> samples = samples(scene);
    for (int from = 0; from < samples.size(); from += 4) {
      for (int to = from + 2; to <= samples.size(); to += 4) {
        assertThat(LagScene.judge(observed(samples.subList(from, to))).cause())
            .as("samples %d to %d", from, to)
            .isIn(Cause.NONE, Cause.CANNOT_TELL);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java-classic-rejoins",
        "java-consumer-rejoins",
        "librdkafka-rejoins",
        "kafkajs-rejoins"
      })
  void aLoopIsNeverOkAfterTheUsualTime(String scene) throws IOException {
    List<LagSample> samples = samples(scene);
    for (LagSample first : samples) {
      List<LagSample> window =
          samples.stream()
              .filter(
                  sample ->
                      sample.millis() >= first.millis()
                          && sample.millis() < first.millis() + 12_000)
              .toList();
      if (observed(window).seconds() >= 11) {
        assertThat(LagScene.judge(observed(window)).cause())
            .isIn(Cause.UNSTABLE, Cause.CANNOT_TELL);
      }
    }
  }

  @Test
  void theOnlyMemberHangingIsAWarningWithTheLag() throws IOException {
    assertThat(LagScene.judge(watched("java-classic-hangs")).findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.code()).isEqualTo("maybe-stuck");
              assertThat(finding.message()).contains("a lag of 40,000");
            });
  }

  @ParameterizedTest
  @CsvSource({
    "kafkajs-healthy, 11, 20",
    "kafkajs-two-services, 11, 20",
    "java-classic-rejoins, 30, 35",
    "java-classic-hangs, 70, 80"
  })
  void aGroupIsWatchedNoLongerThanItNeeds(String scene, double least, double most)
      throws IOException {
    assertThat(watched(scene).seconds()).isBetween(least, most);
  }

  @Test
  void assignNamesMixedSubscriptionsAsLagDoes() throws IOException {
    List<LagSample> samples = samples("kafkajs-two-services");
    LagSample now = samples.get(0);
    LiveGroup live =
        new LiveGroup(now.groups().get("billing"), List.copyOf(now.topics().values()), List.of());

    AssignReport report = LiveComparison.of(live, new MemberList(), Set.of(), "", assignor -> null);
    assertThat(report.findings().get(0).message())
        .isEqualTo(LagScene.judge(observed(List.of(now))).findings().get(0).message());
  }

  private static ObservedGroup watched(String scene) throws IOException {
    List<LagSample> samples = samples(scene);
    return IntStream.rangeClosed(1, samples.size())
        .mapToObj(count -> observed(samples.subList(0, count)))
        .filter(WatchLength::isEnough)
        .findFirst()
        .orElse(observed(samples));
  }

  private static ObservedGroup observed(List<LagSample> samples) {
    return new ObservedGroup("billing", samples, ObservedGroup.Basis.WATCHED);
  }

  /** The folder's README has the format. */
  private static List<LagSample> samples(String scene) throws IOException {
    List<LagSample> samples = new ArrayList<>();
    String[] group = {};
    for (String line :
        Files.readAllLines(
            Path.of(
                System.getProperty("kpart.root"), "testdata", "lag", "watched", scene + ".tsv"))) {
      String[] cells = line.split("\t", -1);
      group = cells[1].isEmpty() ? group : cells[1].split(" ", -1);
      Map<String, TopicOffsets> topics = new HashMap<>();
      Map<PartitionId, GroupCommits.Commit> commits = new HashMap<>();
      Stream.of(cells).skip(2).forEach(cell -> topic(cell.split(" ", -1), topics, commits));
      GroupSnapshot snapshot =
          new GroupSnapshot(
              "billing",
              GroupSnapshot.Kind.valueOf(group[0]),
              group[1],
              "",
              1,
              Stream.of(group).skip(2).map(cell -> member(cell.split(";", -1))).toList(),
              List.of(),
              new GroupCommits(commits, List.of()));
      samples.add(
          new LagSample(Long.parseLong(cells[0]), Map.of("billing", snapshot), topics, Set.of()));
    }
    return samples;
  }

  private static void topic(
      String[] words,
      Map<String, TopicOffsets> topics,
      Map<PartitionId, GroupCommits.Commit> commits) {
    long[] ends = new long[words.length - 1];
    for (int p = 0; p < ends.length; p++) {
      long[] numbers = Stream.of(words[p + 1].split("/", -1)).mapToLong(Long::parseLong).toArray();
      ends[p] = numbers[1];
      if (numbers[0] >= 0) {
        commits.put(
            new PartitionId(words[0], p),
            new GroupCommits.Commit(numbers[0], "", numbers.length > 2 ? numbers[2] : null));
      }
    }
    topics.put(
        words[0], new TopicOffsets(words[0], new long[ends.length], new CommittedEnds(ends, ends)));
  }

  private static GroupMember member(String[] fields) {
    return new GroupMember(
        fields[0],
        null,
        fields[1],
        "127.0.0.1",
        fields[2].isEmpty() ? null : Set.of(fields[2].split(",", -1)),
        Stream.of(fields[3].split(",", -1))
            .filter(id -> !id.isEmpty())
            .map(id -> id.split("-", -1))
            .map(id -> new PartitionId(id[0], Integer.parseInt(id[1])))
            .collect(Collectors.toSet()));
  }
}

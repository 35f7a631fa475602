package dev.kpart.cluster.internal.lag;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.lag.GroupsReport;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import dev.kpart.testkit.internal.StagedGroup;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** One observation of several real groups at once. */
class ClusterLagIT {
  @Test
  void tellsStuckAndUnownedPartitionsFromRareCommits() {
    try (var producer = SharedBroker.get().producer(Map.of("linger.ms", 100));
        StagedGroup stuck = new StagedGroup("stalled", "consumer", 1, 2);
        StagedGroup rare = new StagedGroup("stalled", "classic", 1, 2);
        StagedGroup empty = new StagedGroup("stalled", "classic", 1, 2);
        StagedGroup grown = new StagedGroup("stalled", "classic", 1, 1);
        StagedGroup old = new StagedGroup("stalled", "classic", 1, 1);
        Connection connection = Connection.open(SharedBroker.bootstrapServers())) {
      write(stuck, 1, null, "poison");
      write(rare, 0, null, "a");
      write(empty, 0, null, "a");
      write(old, 0, System.currentTimeMillis() - 3_600_000, "poison");
      stuck.join(StagedGroup.member("a").pausesAt("poison")).writeEvenly(producer, 10);
      rare.join(StagedGroup.member("a").commitsEvery(Duration.ofHours(1)))
          .writeEvenly(producer, 10);
      old.join(StagedGroup.member("a").blocksAt("poison"));
      grown.join(StagedGroup.member("a"));
      SharedBroker.get().growTopic(grown.topic(), 2);
      write(grown, 1, null, "a");
      Await.until("the stuck group commits elsewhere", () -> stuck.committed(0) > 0);

      GroupsReport seen =
          new ClusterLag(connection, line -> {})
              .readersOf(topic -> topic.startsWith("stalled"), Duration.ofSeconds(5));

      assertThat(seen.findings()).isEmpty();
      assertThat(
              seen.groups().stream()
                  .collect(
                      Collectors.toMap(
                          LagReport::group,
                          group -> group.findings().stream().map(Finding::code).toList())))
          .isEqualTo(
              Map.of(
                  stuck.name, List.of("stuck"),
                  rare.name, List.of("no-commit-seen"),
                  empty.name, List.of("no-consumer"),
                  grown.name, List.of("unowned-partitions"),
                  old.name, List.of("maybe-stuck")));
    }
  }

  private static void write(StagedGroup group, int partition, Long time, String key) {
    SharedBroker.send(
        Map.of(),
        Collections.nCopies(
            50,
            new ProducerRecord<>(
                group.topic(), partition, time, key.getBytes(UTF_8), new byte[1])));
  }
}

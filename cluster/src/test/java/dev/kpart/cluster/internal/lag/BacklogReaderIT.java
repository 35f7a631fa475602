package dev.kpart.cluster.internal.lag;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.internal.lag.Backlog;
import dev.kpart.internal.lag.NextRecords;
import dev.kpart.internal.lag.ObservedGroup;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.testkit.internal.SharedBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BacklogReaderIT {
  @Test
  void readsTheNextRecordAndTheKeysOfABacklog() {
    String topic = SharedBroker.topic("backlog", 1, Map.of("retention.ms", "604800000"));
    SharedBroker.write(
        topic,
        IntStream.range(0, 700)
            .mapToObj(i -> i < 100 ? "read" : i % 4 == 0 ? "key-" + i : "tenant-7")
            .toList());
    SharedBroker.commit(topic, topic, Map.of(0, 100L));

    try (Connection connection = Connection.open(SharedBroker.bootstrapServers())) {
      GroupObserver groups = new GroupObserver(connection);
      ObservedGroup group =
          new LagSampler(connection, List.of(groups.consumerGroup(topic)), groups::failForbidden)
              .watch(Duration.ZERO, seen -> true, () -> {})
              .get(0);
      BacklogReader reader = new BacklogReader(connection);
      NextRecords next = reader.next(group.lagging());
      Backlog backlog = reader.backlog(group, group.lagging(), group.lagging(), next);

      PartitionId partition = new PartitionId(topic, 0);
      assertThat(next.records().get(partition).key()).isEqualTo(Key.of("key-100"));
      assertThat(backlog.keys().get(partition).all().share(Key.of("tenant-7"))).isEqualTo(0.75);
      assertThat(backlog.retention().get(topic).seconds()).isEqualTo(7 * 86_400);
      assertThat(backlog.written().get(partition)).isBetween(600L, 700L);
    }
  }
}

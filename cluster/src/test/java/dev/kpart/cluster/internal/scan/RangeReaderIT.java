package dev.kpart.cluster.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangeReaderIT {
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void readsEachRecordOnceAndStopsAtTheEndsItWasGiven(int threads) {
    String topic = SharedBroker.topic("ranges", 5);
    List<String> keys = IntStream.range(0, 9_000).mapToObj(i -> "k" + i).toList();
    SharedBroker.write(topic, keys);
    Queue<String> seen = new ConcurrentLinkedQueue<>();
    try (Connection connection = Connection.open(SharedBroker.bootstrapServers())) {
      Extent extent = Extent.of(connection, connection.describe(topic), ScanRange.ALL);
      SharedBroker.write(topic, List.of("late-1", "late-2"));
      new RangeReader(connection)
          .threads(threads)
          .read(
              connection.describe(topic),
              extent.ranges(),
              () -> r -> seen.add(UTF_8.decode(r.key()).toString()));
    }
    assertThat(seen.stream().sorted().toList()).isEqualTo(keys.stream().sorted().toList());
  }
}

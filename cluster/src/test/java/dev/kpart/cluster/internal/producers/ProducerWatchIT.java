package dev.kpart.cluster.internal.producers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.producers.ProducerStatus;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProducerWatchIT {
  private final String topic = SharedBroker.topic("paced", 3);
  private final long now = System.currentTimeMillis();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void seesASlowProducerBehindABurstThatIsTooLongToRead(boolean idempotent) {
    Map<String, Object> settings = Map.of("enable.idempotence", idempotent);
    SharedBroker.send(settings, stamped(8, i -> now - 74_000 + 10_000L * i));
    SharedBroker.send(settings, stamped(60_000, i -> now - 1_000 + i / 60));

    assertThat(afterTwoSeconds().reason()).contains("about every 10 s");
  }

  @Test
  void aBusyTopicThatIsReadOnlyInPartIsNotHeldUp() {
    SharedBroker.send(Map.of(), stamped(3_000, i -> now - 60_000 + 20L * i, 8_000));

    assertThat(afterTwoSeconds().stopped()).isTrue();
  }

  private ProducerStatus afterTwoSeconds() {
    try (Connection connection = Connection.open(SharedBroker.bootstrapServers())) {
      TopicInfo described = connection.describe(topic);
      long[] ends = connection.offsets().written(described);
      ProducerWatch watch = new ProducerWatch(connection, described, null);
      watch.look(ends, now);
      return watch.look(ends, now + 2_000);
    }
  }

  private List<ProducerRecord<byte[], byte[]>> stamped(int records, IntToLongFunction time) {
    return stamped(records, time, 1);
  }

  private List<ProducerRecord<byte[], byte[]>> stamped(
      int records, IntToLongFunction time, int bytes) {
    byte[] value = new byte[bytes];
    return IntStream.range(0, records)
        .mapToObj(
            i -> new ProducerRecord<byte[], byte[]>(topic, i % 3, time.applyAsLong(i), null, value))
        .toList();
  }
}

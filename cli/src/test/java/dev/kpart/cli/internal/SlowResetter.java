package dev.kpart.cli.internal;

import dev.kpart.testkit.internal.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.common.TopicPartition;

/** A member that takes the two steps of auto.offset.reset=latest only when it is told to. */
final class SlowResetter implements AutoCloseable {
  private final KafkaConsumer<String, String> consumer;
  private final Set<TopicPartition> withoutOffset = new HashSet<>();
  private final List<String> read = new ArrayList<>();

  SlowResetter(Growing growing, String protocol) {
    consumer = growing.consumer(growing.group, protocol, "none");
    pollUntil("it has joined", () -> consumer.assignment().size() == 3);
  }

  void findNoOffsets() {
    pollUntil("it has found no offsets", () -> withoutOffset.size() == 3);
  }

  void resetAndCommit() {
    consumer.seekToEnd(withoutOffset);
    Await.until(
        "it has its positions",
        () -> {
          try {
            consumer.assignment().forEach(consumer::position);
            return true;
          } catch (NoOffsetForPartitionException stillQueued) {
            return false;
          }
        });
    consumer.commitSync();
  }

  void awaitRead(List<String> keys) {
    pollUntil("it has read " + keys, () -> read.containsAll(keys));
    consumer.commitSync();
  }

  private void pollUntil(String what, BooleanSupplier condition) {
    Await.until(
        what,
        () -> {
          try {
            consumer.poll(Duration.ofMillis(50)).forEach(record -> read.add(record.key()));
          } catch (NoOffsetForPartitionException e) {
            withoutOffset.addAll(e.partitions());
          }
          return condition.getAsBoolean();
        });
  }

  @Override
  public void close() {
    consumer.close();
  }
}

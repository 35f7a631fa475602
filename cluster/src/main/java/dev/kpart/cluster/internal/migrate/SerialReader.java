package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.migrate.order.Merge;
import dev.kpart.cluster.internal.migrate.spill.PartitionSpools;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;

/** Reads short ranges on the caller's thread, if need be with the records of open transactions. */
public record SerialReader(Connection connection, IsolationLevel isolation) {

  /** Reads from one offset for each partition up to another. */
  public void read(
      String topic, long[] from, long[] to, Consumer<ConsumerRecord<byte[], byte[]>> sink) {
    if (Offsets.between(from, to) == 0) {
      return;
    }
    Map<String, ?> settings = Map.of("isolation.level", isolation.toString());
    try (TopicFeed feed = new TopicFeed(connection, settings, topic, from)) {
      new Merge(from, PartitionSpools.none(), feed, Long.MAX_VALUE)
          .copyBelow(to, sink, doubt -> {});
    }
  }
}

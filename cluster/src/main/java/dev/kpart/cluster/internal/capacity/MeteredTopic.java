package dev.kpart.cluster.internal.capacity;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.internal.capacity.Leadership;
import dev.kpart.internal.capacity.PeakMeter;
import dev.kpart.internal.capacity.TopicTraffic;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyTable;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.jspecify.annotations.Nullable;

/** A topic's keys and its traffic, from one read. Closing it closes the table. */
public record MeteredTopic(KeyTable table, TopicTraffic traffic) implements AutoCloseable {
  /** Also passes each record to a visitor of its thread, if there are such. */
  public static MeteredTopic read(
      Connection connection, TopicScan scan, String topic, @Nullable Supplier<RecordVisitor> also) {
    PeakMeter meter = new PeakMeter();
    KeyTable table =
        scan.read(
                topic, () -> also == null ? meter.newVisitor() : meter.newVisitor().and(also.get()))
            .table();
    try {
      return new MeteredTopic(table, new TopicTraffic(meter.peak(), leadership(connection, topic)));
    } catch (RuntimeException e) {
      table.close();
      throw e;
    }
  }

  @Override
  public void close() {
    table.close();
  }

  private static Leadership leadership(Connection connection, String topic) {
    List<TopicPartitionInfo> partitions = connection.partitions(topic);
    return new Leadership(
        topic,
        connection.bootstrapServers(),
        connection.nodes().stream().map(Node::id).sorted().toList(),
        partitions.stream().map(p -> p.leader() == null ? -1 : p.leader().id()).toList(),
        partitions.stream().map(p -> p.replicas().get(0).id()).toList());
  }
}

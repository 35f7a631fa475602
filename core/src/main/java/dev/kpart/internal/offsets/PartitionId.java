package dev.kpart.internal.offsets;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** One partition of one topic. It prints as Kafka's own class does. */
public record PartitionId(String topic, int partition) implements Comparable<PartitionId> {
  private static final Comparator<PartitionId> ORDER =
      Comparator.comparing(PartitionId::topic).thenComparingInt(PartitionId::partition);

  public static List<PartitionId> all(String topic, int partitions) {
    return IntStream.range(0, partitions).mapToObj(p -> new PartitionId(topic, p)).toList();
  }

  @Override
  public int compareTo(PartitionId other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return topic + "-" + partition;
  }
}

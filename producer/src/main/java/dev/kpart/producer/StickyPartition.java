package dev.kpart.producer;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.jspecify.annotations.Nullable;

/** Where one topic's unkeyed records go for now. Kafka's own sticky logic is closed to plug-ins. */
final class StickyPartition {
  /** What a small record takes in a batch beyond its value. It also makes empty records count. */
  private static final int RECORD_OVERHEAD = 9;

  private final String topic;
  private @Nullable Cluster checkedIn;
  private int partition = -1;
  private long bytes;

  StickyPartition(String topic) {
    this.topic = topic;
  }

  @SuppressWarnings(
      "ReferenceEquality") // The producer makes a new Cluster whenever leaders change.
  synchronized int next(int valueBytes, int batchSize, Cluster cluster, int below) {
    if (bytes >= batchSize
        || partition >= below
        || (cluster != checkedIn && !isCandidate(cluster, below))) {
      // The draw may repeat. Clients before 3.9.2 ask twice for a record that opens a batch, and
      // two forced changes between two partitions would always end on the same one.
      List<PartitionInfo> candidates = candidates(cluster, below);
      partition =
          candidates.get(ThreadLocalRandom.current().nextInt(candidates.size())).partition();
      bytes = 0;
    }
    checkedIn = cluster;
    bytes += (long) valueBytes + RECORD_OVERHEAD;
    return partition;
  }

  private boolean isCandidate(Cluster cluster, int below) {
    return candidates(cluster, below).stream()
        .anyMatch(candidate -> candidate.partition() == partition);
  }

  private List<PartitionInfo> candidates(Cluster cluster, int below) {
    List<PartitionInfo> available = first(cluster.availablePartitionsForTopic(topic), below);
    return available.isEmpty() ? first(cluster.partitionsForTopic(topic), below) : available;
  }

  /** Groups may have no offset yet on partitions that a handover has not put in force. */
  private static List<PartitionInfo> first(List<PartitionInfo> partitions, int below) {
    return partitions.stream().filter(one -> one.partition() < below).collect(Collectors.toList());
  }
}

package dev.kpart.producer;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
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
  synchronized int next(int valueBytes, int batchSize, Cluster cluster) {
    if (bytes >= batchSize || (cluster != checkedIn && !isCandidate(cluster))) {
      // The draw may repeat. Clients before 3.9.2 ask twice for a record that opens a batch, and
      // two forced changes between two partitions would always end on the same one.
      List<PartitionInfo> candidates = candidates(cluster);
      partition =
          candidates.get(ThreadLocalRandom.current().nextInt(candidates.size())).partition();
      bytes = 0;
    }
    checkedIn = cluster;
    bytes += (long) valueBytes + RECORD_OVERHEAD;
    return partition;
  }

  private boolean isCandidate(Cluster cluster) {
    return candidates(cluster).stream().anyMatch(candidate -> candidate.partition() == partition);
  }

  private List<PartitionInfo> candidates(Cluster cluster) {
    List<PartitionInfo> available = cluster.availablePartitionsForTopic(topic);
    return available.isEmpty() ? cluster.partitionsForTopic(topic) : available;
  }
}

package dev.kpart.cluster.internal.groups;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * What one group has committed.
 *
 * @param offsets for a pending partition, the commit before the pending one, if there is one
 * @param pending the partitions on which an open transaction is about to commit an offset
 */
public record Commits(
    Map<TopicPartition, OffsetAndMetadata> offsets, List<TopicPartition> pending) {
  public boolean isEmpty() {
    return offsets.isEmpty() && pending.isEmpty();
  }

  /** Returns the offsets without their metadata. */
  public Map<TopicPartition, Long> positions() {
    return offsets.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }

  /** The same by partition number, for commits on one topic. */
  public Map<Integer, Long> byNumber() {
    return offsets.entrySet().stream()
        .collect(
            Collectors.toMap(
                entry -> entry.getKey().partition(), entry -> entry.getValue().offset()));
  }
}

package dev.kpart.internal.offsets;

import dev.kpart.internal.table.CommittedEnds;
import java.util.List;
import java.util.Map;

/** Where each partition of a topic starts and ends at one moment. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record TopicOffsets(String topic, long[] starts, CommittedEnds ends) {
  public List<PartitionId> partitions() {
    return PartitionId.all(topic, starts.length);
  }

  /** Returns each partition's end, past any open transaction. */
  public long[] written() {
    return ends.written();
  }

  /** Returns where a read_committed reader must stop for now. */
  public long[] committed() {
    return ends.committed();
  }

  /** Returns where a group goes on reading. Without an offset, all that is retained is unread. */
  public long firstUnread(PartitionId partition, Map<PartitionId, Long> positions) {
    return Math.max(starts[partition.partition()], positions.getOrDefault(partition, 0L));
  }

  /** Counts the offsets that a group has left to read, whether or not they are committed. */
  public long lag(PartitionId partition, Map<PartitionId, Long> positions) {
    return Math.max(0, written()[partition.partition()] - firstUnread(partition, positions));
  }

  /** The same for the whole topic. */
  public long lag(Map<PartitionId, Long> positions) {
    return partitions().stream().mapToLong(partition -> lag(partition, positions)).sum();
  }
}

package dev.kpart.cluster.internal.batches;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Where a producer's batch lies, and how many records it had before any compaction. */
public record StoredBatch(int partition, long offset, int sequence, int records) {
  /** Returns one producer's batches in some ranges, in order within each partition. */
  public static List<StoredBatch> find(
      Connection connection, TopicInfo topic, List<OffsetRange> ranges, long producerId) {
    List<StoredBatch> found = new ArrayList<>();
    try (BatchFetcher fetcher =
        new BatchFetcher(
            connection,
            topic,
            Map.of("isolation.level", "read_uncommitted", "fetch.max.bytes", 4 << 20))) {
      ranges.stream()
          .filter(range -> range.size() > 0)
          .forEach(range -> fetcher.add(range.partition(), topic.id(), range.from(), range.to()));
      while (!fetcher.isDone()) {
        for (Fetched fetched : fetcher.poll()) {
          ByteBuffer batches = fetched.batches();
          for (int at = 0, size; (size = BatchHeader.size(batches, at)) > 0; at += size) {
            if (!BatchHeader.isOldFormat(batches, at)
                && batches.getLong(at + BatchHeader.PRODUCER_ID) == producerId) {
              found.add(
                  new StoredBatch(
                      fetched.partition().partition(),
                      batches.getLong(at + BatchHeader.BASE_OFFSET),
                      batches.getInt(at + BatchHeader.BASE_SEQUENCE),
                      batches.getInt(at + BatchHeader.LAST_OFFSET_DELTA) + 1));
            }
          }
        }
      }
    }
    return found;
  }
}

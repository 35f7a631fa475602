package dev.kpart.internal.lag;

import dev.kpart.Key;
import dev.kpart.internal.Prose;
import dev.kpart.internal.offsets.PartitionId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the partitions that are behind hold, and how much each partition was sent meanwhile.
 *
 * @param keys a sample of the unread keys of those that are furthest behind
 * @param written the offsets written to each partition since the oldest unread record
 * @param retention of the topics on which the group does not keep up
 * @param failures why each topic could not be read
 */
public record Backlog(
    Map<PartitionId, KeySample> keys,
    Map<PartitionId, Long> written,
    Map<String, Retention> retention,
    Map<String, Prose> failures) {
  public static final Backlog NONE = new Backlog(Map.of(), Map.of(), Map.of(), Map.of());

  /** The records of each key in a sample. Those without a key count only in the total. */
  public static final class KeyCounts {
    final Map<Key, Long> byKey = new HashMap<>();
    long records;

    public double share(Key key) {
      return records == 0 ? 0 : (double) byKey.getOrDefault(key, 0L) / records;
    }

    private void add(@Nullable Key key) {
      records++;
      if (key != null) {
        byKey.merge(key, 1L, Long::sum);
      }
    }
  }

  /**
   * The keys that were read on one partition.
   *
   * @param arriving those of them that were written during the observation
   */
  public record KeySample(long firstEnd, KeyCounts all, KeyCounts arriving) {
    public KeySample(long firstEnd) {
      this(firstEnd, new KeyCounts(), new KeyCounts());
    }

    public void add(long offset, @Nullable Key key) {
      all.add(key);
      if (offset >= firstEnd) {
        arriving.add(key);
      }
    }
  }
}

package dev.kpart.cluster.internal.grow;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthSnapshot;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToIntFunction;

/** Looks at what groups have yet to read. Offsets alone cannot tell: some are no record's. */
final class UnreadRecords {

  private static final int OLDEST_CHECKED = 10_000;
  private static final int PROBE_BYTES = 64 << 10;

  private final Connection connection;
  private final TopicInfo topic;
  private final Map<List<OffsetRange>, List<Integer>> probed = new HashMap<>();

  UnreadRecords(Connection connection, TopicInfo topic) {
    this.topic = topic;
    this.connection = connection;
  }

  /**
   * Returns the partitions on which a group has a committed record to read. A group that has read
   * everything may still stand before a transaction's marker, or before aborted records.
   */
  List<Integer> partitions(GrowthSnapshot seen, ReadingGroup group) {
    return probed.computeIfAbsent(
        OffsetRange.between(topic, seen.firstUnread(group), seen.offsets().committed()),
        ranges -> {
          Set<Integer> found = new TreeSet<>();
          new RangeReader(connection)
              .threads(1)
              .first(1)
              .partitionFetchBytes(PROBE_BYTES)
              .read(topic, ranges, () -> record -> found.add(record.partition()));
          return List.copyOf(found);
        });
  }

  /**
   * Counts the oldest records that some group has not read and that are not where their key goes.
   */
  long misplaced(GrowthSnapshot seen, GrowthSnapshot later, ToIntFunction<Key> placement) {
    long[] from = seen.offsets().written().clone();
    for (ReadingGroup group : seen.orderedGroups()) {
      long[] unread = seen.firstUnread(group);
      Arrays.setAll(from, p -> Math.min(from[p], unread[p]));
    }
    Arrays.setAll(from, p -> Math.max(from[p], later.offsets().starts()[p]));
    AtomicLong misplaced = new AtomicLong();
    // Uncommitted, since an open transaction may hold or hide such records.
    new RangeReader(connection)
        .uncommitted()
        .first(OLDEST_CHECKED)
        .scan(
            topic,
            OffsetRange.between(topic, from, later.offsets().written()),
            () ->
                record -> {
                  if (record.keyLength > 0
                      && record.partition != placement.applyAsInt(requireNonNull(record.key()))) {
                    misplaced.incrementAndGet();
                  }
                });
    return misplaced.get();
  }
}

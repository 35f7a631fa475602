package dev.kpart.cluster.internal.lag;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.OffsetRange;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.lag.LagReport.NextRecord;
import dev.kpart.internal.records.RecordView;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** The record that a group would read next on some partitions. */
final class NextRecords {
  private static final int FETCH_BYTES = 16 << 10;

  private final Map<TopicPartition, NextRecord> records = new HashMap<>();
  private final Set<TopicPartition> asked = new HashSet<>();
  private final Map<String, String> failures = new TreeMap<>();

  /** Offsets can be judged without records, so a topic that cannot be read is only noted. */
  static NextRecords read(Connection connection, List<ObservedPartition> partitions) {
    NextRecords next = new NextRecords();
    partitions.stream()
        .filter(p -> p.position() < p.stableEnd())
        .forEach(p -> next.asked.add(p.id));
    RangeReader reader =
        new RangeReader(connection).threads(1).partitionFetchBytes(FETCH_BYTES).first(1);
    partitions.stream()
        .map(p -> new OffsetRange(p.id, p.position(), p.stableEnd()))
        .collect(Collectors.groupingBy(range -> range.partition().topic()))
        .forEach(
            (topic, ranges) -> {
              try {
                reader.scan(
                    connection.describe(topic), ranges, () -> record -> next.add(topic, record));
              } catch (IncompleteException | BadInputException e) {
                next.failures.put(topic, String.valueOf(e.getMessage()));
              }
            });
    return next;
  }

  Optional<NextRecord> of(ObservedPartition partition) {
    return Optional.ofNullable(records.get(partition.id));
  }

  /** Returns whether its lag is only markers, aborted records and gaps that compaction left. */
  boolean isOnlyGaps(ObservedPartition partition) {
    return asked.contains(partition.id)
        && of(partition).isEmpty()
        && !failures.containsKey(partition.id.topic());
  }

  /** Why each topic could not be read. */
  Map<String, String> failures() {
    return failures;
  }

  private void add(String topic, RecordView record) {
    records.put(
        new TopicPartition(topic, record.partition),
        new NextRecord(
            record.offset,
            record.key(),
            (long) Math.max(0, record.keyLength) + Math.max(0, record.valueLength),
            record.time < 0 ? null : Instant.ofEpochMilli(record.time)));
  }
}

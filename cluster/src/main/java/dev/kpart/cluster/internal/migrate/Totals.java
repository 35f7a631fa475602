package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.migrate.order.RecordSize;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What the surveyed records add up to. */
final class Totals {
  long records;
  long bytes;
  long nullKeys;
  long untimedRecords;
  long tombstones;
  int largestRecord;

  void add(ConsumerRecord<?, ?> record) {
    int size = RecordSize.of(record);
    records++;
    bytes += size;
    untimedRecords += record.timestamp() < 0 ? 1 : 0;
    largestRecord = Math.max(largestRecord, size);
    if (record.key() == null) {
      nullKeys++;
    } else if (record.serializedValueSize() < 0) {
      tombstones++;
    }
  }

  synchronized void add(Totals other) {
    records += other.records;
    bytes += other.bytes;
    nullKeys += other.nullKeys;
    untimedRecords += other.untimedRecords;
    tombstones += other.tombstones;
    largestRecord = Math.max(largestRecord, other.largestRecord);
  }
}

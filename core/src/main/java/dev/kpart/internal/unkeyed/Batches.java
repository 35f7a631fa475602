package dev.kpart.internal.unkeyed;

/**
 * The batch being filled on each partition, sized as record format 2 sizes it. A 100-byte value
 * costs 109 bytes, and 110 from the 65th on, so after the header 148 fit in 16,384.
 */
final class Batches {
  private static final int HEADER_BYTES = 61;

  /** The most that a record's length, attributes, timestamp and offset can take. */
  private static final int MAX_RECORD_OVERHEAD = 21;

  /** librdkafka's batch.num.messages. */
  private static final int LIBRDKAFKA_MAX_RECORDS = 10_000;

  private final int payloadBytes;
  private final int capacity;
  private final int maxRecords;
  private final Requests requests;
  private final int[] records;
  private final int[] bytes;
  private final double[] openedAt;
  private long opened;
  private long filled;

  Batches(Traffic traffic) {
    // The null key's length and the header count take one byte each.
    payloadBytes = 2 + varintBytes(traffic.recordSize()) + traffic.recordSize();
    capacity = Math.max(traffic.batchSize(), HEADER_BYTES + MAX_RECORD_OVERHEAD + payloadBytes);
    maxRecords =
        traffic.producer() == ProducerKind.LIBRDKAFKA ? LIBRDKAFKA_MAX_RECORDS : Integer.MAX_VALUE;
    requests = new Requests(traffic);
    records = new int[traffic.partitions()];
    bytes = new int[traffic.partitions()];
    openedAt = new double[traffic.partitions()];
  }

  /** Whether one more record would join the partition's batch, and not open another. */
  boolean hasRoom(int partition, double now) {
    return records[partition] > 0
        && records[partition] < maxRecords
        && requests.isWaiting(partition, now)
        && bytes[partition] + nextRecordBytes(partition, now) <= capacity;
  }

  /** Adds a record and returns the bytes that it cost, with the header if it opened a batch. */
  int append(int partition, double now) {
    int cost = 0;
    if (!hasRoom(partition, now)) {
      close(partition, now);
      openedAt[partition] = now;
      requests.opened(partition, now);
      opened++;
      cost = HEADER_BYTES;
    }
    cost += nextRecordBytes(partition, now);
    records[partition]++;
    bytes[partition] += cost;
    return cost;
  }

  void close(int partition, double now) {
    if (records[partition] > 0 && requests.isWaiting(partition, now)) {
      requests.filled(partition, now);
      filled++;
    }
    records[partition] = 0;
    bytes[partition] = 0;
  }

  long opened() {
    return opened;
  }

  /** Whether any batch was sent because it was full, and not because it had lingered. */
  boolean anyFilled() {
    return filled > 0;
  }

  private int nextRecordBytes(int partition, double now) {
    int timestampDelta = (int) (now - openedAt[partition]);
    int body = 1 + varintBytes(timestampDelta) + varintBytes(records[partition]) + payloadBytes;
    return varintBytes(body) + body;
  }

  /** Zigzag coding spends one bit on the sign, and each byte carries seven. */
  private static int varintBytes(int value) {
    return (Integer.SIZE - Integer.numberOfLeadingZeros(value) + 7) / 7;
  }
}

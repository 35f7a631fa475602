package dev.kpart.internal.unkeyed;

import org.jspecify.annotations.Nullable;

/** What is sent and by whom, with every default filled in. A null rate is one burst. */
public record Traffic(
    ProducerKind producer,
    int partitions,
    long records,
    int recordSize,
    @Nullable Double rate,
    int batchSize,
    int lingerMs,
    int brokers,
    long seed) {

  /** librdkafka switches by the clock, so its burst needs a speed: 6,000 records in 10 ms. */
  static final int LIBRDKAFKA_BURST_RATE = 600_000;

  /** When the record with this index is sent. A Java burst outruns every timer. */
  double millisAt(long index) {
    if (rate != null) {
      return index * 1000.0 / rate;
    }
    return producer == ProducerKind.LIBRDKAFKA ? index * 1000.0 / LIBRDKAFKA_BURST_RATE : 0;
  }

  /** librdkafka's sticky.partitioning.linger.ms, which follows linger.ms unless it is set. */
  int stickyLingerMs() {
    return 2 * lingerMs;
  }
}

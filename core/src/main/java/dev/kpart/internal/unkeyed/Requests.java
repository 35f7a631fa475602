package dev.kpart.internal.unkeyed;

import java.util.Arrays;

/**
 * When batches leave. Once one batch is full or has lingered, Java sends its broker the oldest
 * batch of every partition there, finished or not. librdkafka sends each partition's on its own.
 */
final class Requests {
  /** How long the sending thread takes to wake up for a full batch. */
  private static final double WAKE_MILLIS = 0.1;

  private static final int NONE = -1;

  private final double lingerMs;
  private final Broker[] brokerOf;

  /** For each partition, the number of the request that will carry its open batch. */
  private final long[] request;

  private static final class Broker {
    long nextRequest;
    double dueAt = Double.POSITIVE_INFINITY;

    /** A partition whose open batch queues behind a full one, and so misses the next request. */
    int behindFull = NONE;

    double behindFullDueAt = Double.POSITIVE_INFINITY;
  }

  Requests(Traffic traffic) {
    // Even without linger, records that arrive within about a millisecond share a request.
    lingerMs = Math.max(traffic.lingerMs(), 1);
    int brokers =
        traffic.producer() == ProducerKind.LIBRDKAFKA ? traffic.partitions() : traffic.brokers();
    brokerOf = new Broker[traffic.partitions()];
    Arrays.setAll(brokerOf, p -> p < brokers ? new Broker() : brokerOf[p - brokers]);
    request = new long[traffic.partitions()];
  }

  /** Whether the partition's last batch has yet to leave. */
  boolean isWaiting(int partition, double now) {
    return request[partition] >= brokerAt(partition, now).nextRequest;
  }

  void opened(int partition, double now) {
    Broker broker = brokerAt(partition, now);
    if (broker.behindFull == partition) {
      request[partition] = broker.nextRequest + 1;
      broker.behindFullDueAt = now + lingerMs;
    } else {
      request[partition] = broker.nextRequest;
      broker.dueAt = Math.min(broker.dueAt, now + lingerMs);
    }
  }

  void filled(int partition, double now) {
    Broker broker = brokerAt(partition, now);
    broker.dueAt = Math.min(broker.dueAt, now + WAKE_MILLIS);
    broker.behindFull = partition;
  }

  /** The partition's broker, after the requests that were due by now. */
  private Broker brokerAt(int partition, double now) {
    Broker broker = brokerOf[partition];
    while (now >= broker.dueAt) {
      broker.nextRequest++;
      broker.dueAt = broker.behindFullDueAt;
      broker.behindFull = NONE;
      broker.behindFullDueAt = Double.POSITIVE_INFINITY;
    }
    return broker;
  }
}

package dev.kpart.internal.unkeyed;

import java.util.SplittableRandom;

/** One producer's rule for choosing the partition of each unkeyed record. */
abstract class Sender {
  final Traffic traffic;
  final Batches batches;
  final SplittableRandom random;
  int partition;

  private Sender(Traffic traffic) {
    this.traffic = traffic;
    batches = new Batches(traffic);
    random = new SplittableRandom(traffic.seed());
    partition = random.nextInt(traffic.partitions());
  }

  static Sender of(Traffic traffic) {
    return switch (traffic.producer()) {
      case JAVA -> new ByBytes(traffic);
      case JAVA_2_4 -> new ByBatch(traffic);
      case JAVA_2_3, ROUND_ROBIN -> new ByRecord(traffic);
      case LIBRDKAFKA -> new ByTime(traffic);
    };
  }

  /** Sends one record at this time, in milliseconds, and returns its partition. */
  abstract int send(double now);

  /** KIP-794: after batch.size bytes once the open batch is done, and at twice that regardless. */
  private static final class ByBytes extends Sender {
    private long sent;

    ByBytes(Traffic traffic) {
      super(traffic);
    }

    @Override
    int send(double now) {
      long threshold = Math.max(1, traffic.batchSize());
      if (sent >= 2 * threshold) {
        drawAgain();
      } else if (sent >= threshold && !batches.hasRoom(partition, now)) {
        batches.close(partition, now);
        drawAgain();
      }
      sent += batches.append(partition, now);
      return partition;
    }

    private void drawAgain() {
      partition = random.nextInt(traffic.partitions());
      sent = 0;
    }
  }

  /** KIP-480: whenever the record would open a batch, and never to the same partition. */
  private static final class ByBatch extends Sender {
    ByBatch(Traffic traffic) {
      super(traffic);
    }

    @Override
    int send(double now) {
      int count = traffic.partitions();
      if (count > 1 && !batches.hasRoom(partition, now)) {
        batches.close(partition, now);
        partition = (partition + 1 + random.nextInt(count - 1)) % count;
      }
      batches.append(partition, now);
      return partition;
    }
  }

  private static final class ByRecord extends Sender {
    ByRecord(Traffic traffic) {
      super(traffic);
    }

    @Override
    int send(double now) {
      partition = (partition + 1) % traffic.partitions();
      batches.append(partition, now);
      return partition;
    }
  }

  private static final class ByTime extends Sender {
    private double drawnAt;

    ByTime(Traffic traffic) {
      super(traffic);
    }

    @Override
    int send(double now) {
      if (now - drawnAt >= traffic.stickyLingerMs()) {
        partition = random.nextInt(traffic.partitions());
        drawnAt = now;
      }
      batches.append(partition, now);
      return partition;
    }
  }
}

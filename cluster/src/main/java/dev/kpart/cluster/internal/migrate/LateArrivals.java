package dev.kpart.cluster.internal.migrate;

import dev.kpart.Key;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.scan.RecordBytes;
import dev.kpart.internal.migrate.Doubt;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Finds records that arrived after an earlier run, and may belong before one that it copied. To
 * know for sure would take a read of all that was copied, so their keys are named as doubtful.
 */
final class LateArrivals {
  private final State state;
  private final Placer sourcePlacer;
  private final long[] surveyedTo;
  private final Doubts doubts;

  LateArrivals(State state, Doubts doubts) {
    this.state = state;
    this.sourcePlacer = state.sourcePlacer();
    this.surveyedTo = state.ofSource(partition -> partition.surveyedTo);
    this.doubts = doubts;
  }

  void check(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    byte[] key = RecordBytes.copy(record.key());
    long time = record.timestamp();
    if (key == null || record.offset() < surveyedTo[record.partition()]) {
      return;
    }
    // Two records that are both in their own partition share a partition, whose order needs no
    // timestamps.
    if (time < state.latestAway
        || (time < state.latestAtHome && sourcePlacer.partition(key) != record.partition())) {
      doubts.add(new Doubt(Key.of(key), Doubt.Reason.LATE_ARRIVAL));
    }
  }
}

package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.migrate.Doubt;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/** Lets a plan go through the whole copy, for exact counts, and write nothing. */
record DryRun(Doubts doubts) implements Destination {
  static final CompletableFuture<RecordMetadata> NOWHERE =
      CompletableFuture.completedFuture(
          new RecordMetadata(new TopicPartition("", 0), 0, 0, 0, 0, 0));

  @Override
  public Future<RecordMetadata> write(
      int partition, ConsumerRecord<byte[], byte[]> record, long time, int bytes) {
    return NOWHERE;
  }

  @Override
  public Duration pause() {
    return Duration.ZERO;
  }

  @Override
  public void doubt(Doubt doubt) {
    doubts.add(doubt);
  }

  @Override
  public void flush() {}

  @Override
  public RecordMetadata await(Future<RecordMetadata> write) {
    return NOWHERE.join();
  }

  @Override
  public void commit(State state) {}
}

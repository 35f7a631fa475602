package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.Deadline;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.UnacknowledgedWrites;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.migrate.Doubt;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * The one writer of a migration. Records, doubts, group offsets and state all go through it, so a
 * run that has been fenced can change none of them.
 */
final class Transactions implements Destination, AutoCloseable {
  /** Below what a broker accepts in one request by default. */
  static final int LARGEST_RECORD = 60 << 20;

  private static final int BUFFER_BYTES = 64 << 20;
  private static final int LARGEST_BATCH = 256 << 10;

  private final Connection connection;
  private final Request request;
  private final StateTopic stateTopic;
  private final KafkaProducer<byte[], byte[]> producer;
  private final UnacknowledgedWrites unacknowledged;
  private final RateLimit.Meter rate;
  private boolean open;
  private boolean broken;

  /** Fences any other run of this migration, and waits for its last transaction to end. */
  Transactions(Context context, TopicInfo source) {
    this.connection = context.targetCluster();
    this.request = context.request();
    this.stateTopic = new StateTopic(context);
    // Every partition needs room for an open batch and five on their way, and each must fit the
    // topic.
    int batchBytes = Math.min(LARGEST_BATCH, BUFFER_BYTES / 8 / request.partitions());
    String limit = source.config("max.message.bytes");
    int topicLimit = limit == null ? Integer.MAX_VALUE : Integer.parseInt(limit);
    this.producer =
        connection.producer(
            Map.of(
                "transactional.id",
                request.transactionalId(),
                "transaction.timeout.ms",
                120_000,
                "compression.type",
                request.compression(),
                "batch.size",
                Math.min(batchBytes, topicLimit / 2),
                "linger.ms",
                20,
                "retry.backoff.ms",
                20,
                "send.buffer.bytes",
                -1,
                "buffer.memory",
                BUFFER_BYTES,
                "max.request.size",
                BUFFER_BYTES));
    this.unacknowledged = new UnacknowledgedWrites(connection);
    this.rate = connection.writeLimit().writing(producer);
    try {
      producer.initTransactions();
    } catch (KafkaException e) {
      producer.close(Duration.ZERO);
      throw connection.explain("start transactions as " + request.transactionalId(), e);
    }
  }

  @Override
  public Future<RecordMetadata> write(
      int partition, ConsumerRecord<byte[], byte[]> record, long time, int bytes) {
    return send(
        new ProducerRecord<>(
            request.target(), partition, time, record.key(), record.value(), record.headers()),
        bytes);
  }

  @Override
  public Duration pause() {
    return rate.pause();
  }

  @Override
  public void doubt(Doubt doubt) {
    // A failed send fails the commit.
    var unused = send(stateTopic.record(doubt), doubt.key().length());
  }

  /** Adds a group's offsets to the transaction. */
  @SuppressWarnings("removal") // The other way to name a group takes a whole consumer for each.
  void move(String group, Map<TopicPartition, OffsetAndMetadata> offsets) {
    attempt(
        () -> {
          begin();
          producer.sendOffsetsToTransaction(offsets, new ConsumerGroupMetadata(group));
        });
  }

  @Override
  public void flush() {
    attempt(unacknowledged::awaitAll);
  }

  @Override
  public RecordMetadata await(Future<RecordMetadata> write) {
    try {
      return write.get();
    } catch (ExecutionException | InterruptedException e) {
      throw failure(e);
    }
  }

  @Override
  public void commit(State state) {
    ProducerRecord<byte[], byte[]> record = stateTopic.record(state);
    var unused = send(record, record.value().length);
    attempt(this::commitOrTimeOut);
    open = false;
  }

  /** Drops what was added since the last commit. */
  void abort() {
    if (open) {
      attempt(producer::abortTransaction);
      open = false;
    }
  }

  @Override
  public void close() {
    // Given time, the producer aborts its transaction. Otherwise the next run or the broker does.
    producer.close(open && !broken ? connection.timeout().dividedBy(4) : Duration.ZERO);
  }

  static IncompleteException fenced(Request request, Exception cause) {
    return new IncompleteException(
        ("This run was fenced: another run has taken over the migration to %s, or this one"
                + " stalled for minutes. Nothing is lost; if no other run is going, run the"
                + " same command again.")
            .formatted(request.target()),
        cause);
  }

  /** A commit that times out may be asked for again, as it must be while a quota holds it up. */
  private void commitOrTimeOut() {
    Deadline deadline = connection.deadline();
    while (true) {
      try {
        producer.commitTransaction();
        return;
      } catch (TimeoutException e) {
        deadline.check();
      }
    }
  }

  private Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, int bytes) {
    try {
      begin();
      return producer.send(record, unacknowledged.add(bytes));
    } catch (KafkaException | IllegalStateException e) {
      throw failure(e);
    }
  }

  private void begin() {
    if (!open) {
      producer.beginTransaction();
      open = true;
    }
  }

  private void attempt(Runnable call) {
    try {
      call.run();
    } catch (KafkaException | IllegalStateException e) {
      throw failure(e);
    }
  }

  private RuntimeException failure(Exception failure) {
    broken = true;
    for (Throwable e = failure; e != null; e = e.getCause()) {
      if (e instanceof ProducerFencedException || e instanceof InvalidProducerEpochException) {
        return fenced(request, failure);
      }
    }
    RuntimeException explained = connection.explain("write to " + request.target(), failure);
    return new IncompleteException(
        explained.getMessage() + " The same command resumes from the last commit.", failure);
  }
}

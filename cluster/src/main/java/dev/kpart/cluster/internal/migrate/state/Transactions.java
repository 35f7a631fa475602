package dev.kpart.cluster.internal.migrate.state;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.Deadline;
import dev.kpart.cluster.internal.KafkaErrors;
import dev.kpart.cluster.internal.UnacknowledgedWrites;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Prose;
import dev.kpart.internal.migrate.Doubt;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Writes the state, the doubts and the groups' offsets, so that a run which has been fenced can
 * change none of them.
 */
public final class Transactions implements AutoCloseable {
  /** For how long a run may write after it has last seen that no other has taken over. */
  public static final Duration LEASE = Duration.ofSeconds(2);

  private final Connection connection;
  private final Request request;
  private final StateTopic stateTopic;
  private final KafkaProducer<byte[], byte[]> producer;
  private final UnacknowledgedWrites unacknowledged;
  private @Nullable Uuid savedIn;
  private long savedAt = State.NONE;
  private long[] leasedAt = {0, 0};
  private boolean open;
  private boolean broken;

  /** Fences any other run of this migration, and waits for its last transaction to end. */
  public Transactions(Context context) {
    this.connection = context.targetCluster();
    this.request = context.request();
    this.stateTopic = new StateTopic(context);

    this.producer =
        connection.producer(
            Map.of(
                "transactional.id",
                request.transactionalId(),
                "transaction.timeout.ms",
                120_000,
                "compression.type",
                "lz4",
                "retry.backoff.ms",
                20,
                "max.request.size",
                4 * StateTopic.MOST_STATE_BYTES));
    this.unacknowledged = new UnacknowledgedWrites(connection);

    try {
      producer.initTransactions();
    } catch (KafkaException e) {
      producer.close(Duration.ZERO);
      throw connection.explain("start transactions as " + request.transactionalId(), e);
    }
  }

  public void doubt(Doubt doubt) {
    // A failed send fails the commit.
    var unused = send(stateTopic.record(doubt), doubt.key().length());
  }

  /** Adds a group's offsets to the transaction. */
  @SuppressWarnings("removal") // The other way to name a group takes a whole consumer for each.
  public void move(String group, Map<TopicPartition, OffsetAndMetadata> offsets) {
    attempt(
        () -> {
          begin();
          producer.sendOffsetsToTransaction(offsets, new ConsumerGroupMetadata(group));
        });
  }

  /** Makes the state, and what was added since the last commit, visible: all or nothing. */
  public void commit(State state) {
    // Asked first, so that the commit proves it to be this run's topic.
    Uuid topic = savedIn == null ? stateTopic.id() : savedIn;
    long[] began = now();
    ProducerRecord<byte[], byte[]> record = stateTopic.record(state);
    Future<RecordMetadata> write = send(record, record.value().length);
    attempt(this::commitOrTimeOut);
    open = false;
    savedAt = connection.await("save the progress", write).offset();
    savedIn = topic;
    leasedAt = began;
  }

  /**
   * Returns whether no other run had taken over a moment ago. A fence does not reach the target.
   */
  public boolean hasLease() {
    long[] now = now();
    return Math.max(now[0] - leasedAt[0], now[1] - leasedAt[1]) < LEASE.toMillis();
  }

  /** Renews the lease if it is over, and fails if this run is fenced. */
  public void requireLease(State state) {
    Deadline deadline = connection.deadline();
    while (!hasLease()) {
      attempt(deadline::check);
      long[] began = now();
      // A look will do while no other run has saved anything. A quota delays a commit.
      if (savedIn != null && stateTopic.endsWith(savedAt, savedIn)) {
        leasedAt = began;
      } else {
        commit(state);
      }
    }
  }

  /** Waits until every earlier run's lease is over. */
  public void outwaitLeases(State state) {
    commit(state);
    Pause.of(LEASE);
  }

  /** Drops what was added since the last commit. */
  public void abort() {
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

  public static IncompleteException fenced(Request request, Exception cause) {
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

  /** A sleeping machine stops the first clock, and the second can be set back. */
  private static long[] now() {
    return new long[] {System.nanoTime() / 1_000_000, System.currentTimeMillis()};
  }

  public static boolean isFence(Throwable failure) {
    return KafkaErrors.isCausedBy(failure, ProducerFencedException.class)
        || KafkaErrors.isCausedBy(failure, InvalidProducerEpochException.class);
  }

  public RuntimeException failure(Exception failure) {
    broken = true;
    if (isFence(failure)) {
      return fenced(request, failure);
    }
    RuntimeException explained = connection.explain("write to " + request.target(), failure);
    return new IncompleteException(
        Prose.of("%s The same command resumes where this one stopped.", explained), failure);
  }
}

package dev.kpart.cluster.internal.migrate.copy;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.Deadline;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.batches.BatchWriter;
import dev.kpart.cluster.internal.batches.RecordBuffer;
import dev.kpart.cluster.internal.batches.StoredBatch;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.state.PendingBatch;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.Pause;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownProducerIdException;

/**
 * The one way in which records reach the target: exactly once, and in no transaction.
 *
 * <p>A batch is first saved in the state, which a fenced run cannot do. That fixes its records and
 * their sequence numbers under the migration's one producer id, so whichever run sends it sends the
 * same, and a broker takes it once. But a broker forgets an id whose last record is a day old, as
 * copies often are. So no batch is sent again without a look at the partition, and none at all
 * without the {@link Transactions#requireLease lease}.
 */
public final class TargetWriter implements Destination, AutoCloseable {
  private static final Duration BACKOFF = Duration.ofMillis(100);

  private final Connection connection;
  private final Transactions transactions;
  private final TopicInfo target;
  private final BatchWriter writer;
  private final ExecutorService compressors;

  public TargetWriter(Context context, Transactions transactions, TopicInfo target) {
    this.connection = context.targetCluster();
    this.transactions = transactions;
    this.target = target;
    writer = new BatchWriter(connection, target);
    compressors = Executors.newFixedThreadPool(context.options().threads());
  }

  @Override
  public void prepare(OpenBatch batch) {
    compressors.execute(batch.records::compress);
  }

  @Override
  public void write(State state, Round round) {
    try {
      if (state.producerId == State.NONE && !state.pending.isEmpty()) {
        state.producerId = writer.newProducerId();
      }
      round.doubts().forEach(transactions::doubt);
      transactions.commit(state);
      send(state, round.batches());
    } catch (KafkaException e) {
      throw transactions.failure(e);
    }
  }

  /**
   * Counts those of an earlier run's pending batches that are in the target. Afterwards that run
   * sends no more.
   */
  public void takeOver(State state) {
    try {
      look(state);
      if (!state.pending.isEmpty()) {
        transactions.outwaitLeases(state);
        look(state);
      }
    } catch (KafkaException e) {
      throw transactions.failure(e);
    }
  }

  @Override
  public void close() {
    compressors.shutdownNow();
    writer.close();
  }

  private void send(State state, List<OpenBatch> batches) {
    Deadline deadline = connection.deadline();
    while (true) {
      KafkaException doubt =
          writer.send(state.producerId, new Outbox(state, batches), deadline).orElse(null);
      if (doubt == null) {
        return;
      }
      Pause.of(BACKOFF);
      connection.requireUnchanged(target);
      int before = state.pending.size();
      look(state);
      if (state.pending.size() < before) {
        deadline.restart();
      } else if (doubt instanceof UnknownProducerIdException) {
        // Kafka takes any sequence of an id that it has forgotten, but other brokers do not.
        state.producerId = writer.newProducerId();
        state.target.forEach(partition -> partition.sequence = 0);
        transactions.commit(state);
      }
    }
  }

  /** Counts the pending batches that lie in the target. */
  private void look(State state) {
    long[] from =
        Offsets.max(
            state.ofTarget(p -> Math.max(p.end, p.tail)), connection.offsets().starts(target));
    Map<Integer, List<PendingBatch>> pending =
        state.pending.stream().collect(Collectors.groupingBy(batch -> batch.partition));
    List<OffsetRange> tails =
        OffsetRange.between(target, from, replicatedEnds(pending.keySet())).stream()
            .filter(range -> pending.containsKey(range.partition().partition()))
            .toList();
    for (StoredBatch found : StoredBatch.find(connection, target, tails, state.producerId)) {
      List<PendingBatch> due = requireNonNull(pending.get(found.partition()));
      State.TargetPartition partition = state.target.get(found.partition());
      // A batch is stored only after those before it, which compaction may have removed since.
      while (!due.isEmpty()
          && ((found.sequence() - partition.sequence) & Integer.MAX_VALUE)
              < Integer.MAX_VALUE / 2) {
        PendingBatch batch = due.remove(0);
        state.stored(batch, found.sequence() == partition.sequence ? found.offset() : State.NONE);
      }
    }
  }

  /**
   * Returns the target's ends once all that these partitions' leaders have taken so far can be
   * read. Until then a batch that waits for a replica looks like one that never arrived.
   */
  private long[] replicatedEnds(Set<Integer> partitions) {
    Deadline deadline = connection.deadline();
    long[] taken = writer.logEnds(partitions, deadline);
    while (true) {
      long[] ends = connection.offsets().written(target);
      if (Offsets.between(ends, taken) == 0) {
        return ends;
      }
      deadline.check();
      Pause.of(BACKOFF);
      // A new leader's log may be shorter.
      taken = Offsets.min(taken, writer.logEnds(partitions, deadline));
    }
  }

  private final class Outbox implements BatchWriter.Outbox {
    private final State state;
    private final Map<Integer, Queue<OpenBatch>> queues = new LinkedHashMap<>();

    Outbox(State state, List<OpenBatch> batches) {
      this.state = state;
      Set<PendingBatch> pending = Set.copyOf(state.pending);
      batches.stream()
          .filter(batch -> pending.contains(batch.saved))
          .forEach(
              batch ->
                  queues
                      .computeIfAbsent(batch.saved.partition, unused -> new ArrayDeque<>())
                      .add(batch));
    }

    @Override
    public Set<Integer> partitions() {
      return queues.keySet();
    }

    @Override
    public RecordBuffer first(int partition) {
      return requireNonNull(queues.get(partition)).element().records;
    }

    @Override
    public int sequence(int partition) {
      return state.target.get(partition).sequence;
    }

    @Override
    public void stored(int partition, long offset) {
      Queue<OpenBatch> queue = requireNonNull(queues.remove(partition));
      state.stored(queue.remove().saved, offset);
      if (!queue.isEmpty()) {
        queues.put(partition, queue);
      }
    }

    @Override
    public boolean maySend() {
      return transactions.hasLease();
    }

    @Override
    public void renew() {
      transactions.requireLease(state);
    }
  }
}

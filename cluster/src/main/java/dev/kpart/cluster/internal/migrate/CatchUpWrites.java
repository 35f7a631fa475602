package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.rekey.Rekeyer;
import dev.kpart.cluster.internal.migrate.state.Checksum;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.migrate.Doubt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * Writes late records among those of the target's own producers. No checksum of a whole partition
 * can hold there, so each transaction is read back by its offsets before it is committed.
 */
final class CatchUpWrites implements Destination {
  private final Context context;
  private final TopicInfo target;
  private final State state;
  private final State.CaughtUp caughtUp;
  private final OvertakenKeys overtaken;
  private final Transactions transactions;
  private final long[] readTo;
  private final List<Future<RecordMetadata>> writes = new ArrayList<>();
  private final Map<Integer, Checksum> written = new HashMap<>();

  CatchUpWrites(
      Context context,
      TopicInfo target,
      State state,
      OvertakenKeys overtaken,
      Transactions transactions) {
    this.context = context;
    this.target = target;
    this.state = state;
    this.caughtUp = requireNonNull(state.caughtUp);
    this.overtaken = overtaken;
    this.transactions = transactions;
    this.readTo = overtaken.readTo();
  }

  @Override
  public Future<RecordMetadata> write(
      int partition, ConsumerRecord<byte[], byte[]> record, long time, int bytes) {
    if (context.request().overtaken() == Request.Overtaken.SKIP
        && overtaken.contains(record.key())) {
      caughtUp.skipped++;
      return DryRun.NOWHERE;
    }
    Future<RecordMetadata> write = transactions.write(partition, record, time, bytes);
    writes.add(write);
    add(written, partition, record, time);
    state.bytes += bytes;
    return write;
  }

  @Override
  public Duration pause() {
    return transactions.pause();
  }

  @Override
  public void doubt(Doubt doubt) {
    transactions.doubt(doubt);
  }

  @Override
  public void flush() {
    transactions.flush();
  }

  @Override
  public RecordMetadata await(Future<RecordMetadata> write) {
    return transactions.await(write);
  }

  /** Of the copy's own state, only how far it has read the source is saved. */
  @Override
  public void commit(State ofCopy) {
    List<State.Run> runs = runs();
    readBack(runs);
    caughtUp.runs.addAll(runs);
    caughtUp.records += writes.size();
    writes.clear();
    written.clear();
    for (int p = 0; p < state.source.size(); p++) {
      state.source.get(p).next = ofCopy.source.get(p).next;
    }
    transactions.commit(state);
  }

  private List<State.Run> runs() {
    List<State.Run> runs = new ArrayList<>();
    writes.stream()
        .map(transactions::await)
        .sorted(Comparator.comparingInt(RecordMetadata::partition))
        .forEachOrdered(
            at -> {
              State.Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
              boolean goesOn =
                  last != null && last.partition() == at.partition() && last.to() == at.offset();
              runs.add(
                  new State.Run(
                      at.partition(),
                      goesOn ? runs.remove(runs.size() - 1).from() : at.offset(),
                      at.offset() + 1));
            });
    return runs;
  }

  private void readBack(List<State.Run> runs) {
    long[] to = readTo.clone();
    runs.forEach(run -> to[run.partition()] = run.to());
    OffsetRuns own = new OffsetRuns(runs);
    Map<Integer, Checksum> found = new HashMap<>();
    new RangeReader(context.targetCluster())
        .uncommitted()
        .readInOrder(
            target,
            readTo,
            to,
            fetched -> {
              ConsumerRecord<byte[], byte[]> record = Rekeyer.NONE.copyOf(fetched);
              if (!own.contains(record.partition(), record.offset())) {
                overtaken.received(record.key() == null ? null : Key.of(record.key()));
              } else if (overtaken.contains(record.key()) && mustNotOvertake()) {
                throw abort(
                    "Key %s was written to %s during the catch-up"
                        .formatted(Key.of(record.key()).quoted(), target.name()));
              } else {
                add(found, record.partition(), record, record.timestamp());
              }
            });
    written.forEach(
        (partition, expected) -> {
          Checksum actual = found.getOrDefault(partition, new Checksum());
          if (actual.records != expected.records || actual.hash != expected.hash) {
            throw abort(
                "p%s of %s did not give back what was written".formatted(partition, target.name()));
          }
        });
    System.arraycopy(to, 0, readTo, 0, to.length);
  }

  private boolean mustNotOvertake() {
    return Boolean.TRUE.equals(target.compacted())
        && context.request().overtaken() != Request.Overtaken.COPY;
  }

  private void add(
      Map<Integer, Checksum> checksums,
      int partition,
      ConsumerRecord<byte[], byte[]> record,
      long time) {
    // The target has its own settings again, under which the broker may set the time.
    checksums
        .computeIfAbsent(partition, unused -> new Checksum())
        .add(record, "LogAppendTime".equals(target.config("message.timestamp.type")) ? 0 : time);
  }

  private IncompleteException abort(String cause) {
    transactions.abort();
    return new IncompleteException(
        cause
            + ", so the last transaction was aborted. Nothing is lost; run the same command"
            + " again.");
  }
}

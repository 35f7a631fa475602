package dev.kpart.cluster.internal.migrate.cutover;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.copy.Destination;
import dev.kpart.cluster.internal.migrate.copy.OpenBatch;
import dev.kpart.cluster.internal.migrate.copy.TargetWriter;
import dev.kpart.cluster.internal.migrate.state.Checksum;
import dev.kpart.cluster.internal.migrate.state.PendingBatch;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.cluster.internal.scan.ConsumedRecord;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.records.RecordView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes late records among those of the target's own producers. No checksum of a whole partition
 * can hold there, so each batch is read back by its offsets.
 */
record CatchUpWrites(
    Context context,
    TopicInfo target,
    State state,
    OvertakenKeys overtaken,
    TargetWriter writer,
    Transactions transactions)
    implements Destination {

  @Override
  public boolean skips(RecordView record) {
    return context.request().overtaken() == Request.Overtaken.SKIP
        && overtaken.contains(record.key());
  }

  /** Of the copy's own state, only how far it has come is saved. */
  @Override
  public void write(State ofCopy, Round round) {
    State.CaughtUp caughtUp = requireNonNull(state.caughtUp);
    long[] readTo = overtaken.readOn();
    for (OpenBatch batch : round.batches()) {
      Supplier<@Nullable RecordView> records = batch.records.reader(0);
      for (RecordView record; mustNotOvertake() && (record = records.get()) != null; ) {
        if (overtaken.contains(record.key())) {
          throw new IncompleteException(
              "Key %s was written to %s during the catch-up, which stopped short of it. Nothing is lost; run the same command again."
                  .formatted(requireNonNull(record.key()).quoted(), target.name()));
        }
      }
    }
    List<PendingBatch> batches = List.copyOf(ofCopy.pending);
    ofCopy.pending.clear();
    // An earlier run's batches may lie further back.
    for (int p = 0; p < readTo.length && !ofCopy.equals(state); p++) {
      state.target.get(p).tail = readTo[p];
    }
    state.pending.addAll(batches);
    state.setup = ofCopy.setup;
    for (int p = 0; p < state.source.size(); p++) {
      state.source.get(p).next = ofCopy.source.get(p).next;
      state.source.get(p).epoch = ofCopy.source.get(p).epoch;
    }
    caughtUp.skipped += round.skipped();
    int runs = caughtUp.runs.size();
    writer.write(state, round);
    List<Key> raced = readBack(batches, caughtUp.runs.subList(runs, caughtUp.runs.size()), readTo);
    if (!raced.isEmpty() && mustNotOvertake()) {
      raced.forEach(key -> transactions.doubt(new Doubt(key, Doubt.Reason.OVERTAKEN)));
      transactions.commit(state);
      throw new IncompleteException(
          "The target's own producers wrote %s in the very moment of the catch-up, so a late value now lies after the newer one: %s. Have those written again, and then run the same command again."
              .formatted(
                  Words.count(raced.size(), "key"),
                  Words.list(raced.stream().map(Key::quoted).toList(), 10)));
    }
  }

  /**
   * Holds the runs to the batches that were stored there, and returns the keys that another
   * producer wrote just before.
   */
  List<Key> readBack(List<PendingBatch> batches, List<State.Run> runs, long[] lookedTo) {
    long[] from = lookedTo.clone();
    long[] to = new long[from.length];
    for (State.Run run : runs) {
      from[run.partition()] = Math.min(from[run.partition()], run.from());
      to[run.partition()] = run.to();
    }
    Map<Integer, Checksum> found = new HashMap<>();
    Map<Integer, Checksum> written = new HashMap<>();
    for (PendingBatch batch : batches) {
      found.putIfAbsent(batch.partition, Checksum.after(batch.hashBefore));
      Checksum sum = written.computeIfAbsent(batch.partition, unused -> new Checksum());
      sum.records += batch.records;
      sum.hash = batch.hash;
    }
    OffsetRuns own = new OffsetRuns(requireNonNull(state.caughtUp).runs);
    OffsetRuns these = new OffsetRuns(runs);
    ConsumedRecord view = new ConsumedRecord();
    Set<Key> raced = new TreeSet<>();
    long[] starts = context.targetCluster().offsets().starts(target);
    new RangeReader(context.targetCluster())
        .uncommitted()
        .readInOrder(
            target,
            Offsets.max(from, starts),
            to,
            fetched -> {
              RecordView record = view.at(fetched);
              if (these.contains(record.partition, record.offset)) {
                requireNonNull(found.get(record.partition)).add(record, 0);
                if (overtaken.contains(record.key())) {
                  raced.add(requireNonNull(record.key()));
                }
              } else if (!own.contains(record.partition, record.offset)) {
                overtaken.received(record.key());
              }
            });
    written.forEach(
        (p, expected) -> {
          Checksum actual = requireNonNull(found.get(p));
          // The target has its own settings again, under which it may drop a record at any time.
          boolean thinned =
              actual.records < expected.records && (target.isCompacted() || starts[p] > from[p]);
          if (!thinned && (actual.records != expected.records || actual.hash != expected.hash)) {
            throw new IncompleteException(
                "p%s of %s did not give back the late records that were written to it. Do not delete %s."
                    .formatted(p, target.name(), state.setup.source()));
          }
        });
    return List.copyOf(raced);
  }

  private boolean mustNotOvertake() {
    return target.isCompacted() && context.request().overtaken() != Request.Overtaken.COPY;
  }
}

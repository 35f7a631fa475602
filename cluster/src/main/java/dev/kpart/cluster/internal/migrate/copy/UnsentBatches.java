package dev.kpart.cluster.internal.migrate.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.batches.RecordBuffer;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.order.RecordSize;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.plan.Totals;
import dev.kpart.cluster.internal.migrate.rekey.Rekeyer;
import dev.kpart.cluster.internal.migrate.state.PendingBatch;
import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.records.RecordView;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The pending batches that an earlier run did not get into the target, made again from the source.
 */
public final class UnsentBatches {
  /** From one partition of the source to one of the target. */
  private record Route(int from, int to) {}

  private final Context context;
  private final RunStart runStart;
  private final State state;
  private final Map<Route, RecordBuffer> records = new HashMap<>();
  private final boolean expired;

  /** Reads their records, which fitted in memory before. */
  public UnsentBatches(Context context, RunStart runStart, State state) {
    this.context = context;
    this.runStart = runStart;
    this.state = state;
    long[] from = state.next();
    long[] to = new long[from.length];
    for (PendingBatch batch : state.pending) {
      for (PendingBatch.Span span : batch.spans) {
        from[span.partition] = Math.min(from[span.partition], span.from);
        to[span.partition] = Math.max(to[span.partition], span.to);
        records.putIfAbsent(new Route(span.partition, batch.partition), new RecordBuffer(0));
      }
    }
    long[] kept = Offsets.max(from, runStart.ends().starts());
    expired = Offsets.between(from, Offsets.min(kept, to)) > 0;
    Placer placer = state.targetPlacer();
    Rekeyer rekeyer = Rekeyer.of(state.setup, context.options().codecs());
    new RangeReader(context.sourceCluster())
        .threads(1)
        .scan(
            runStart.source(),
            OffsetRange.between(runStart.source(), kept, to),
            () ->
                rekeyer.visitor(
                    record -> {
                      RecordBuffer route =
                          records.get(new Route(record.partition, placer.partition(record)));
                      if (route != null) {
                        route.add(record, record.offset, record.time);
                      }
                    }));
  }

  /** Returns what their records add up to, since the target's limits must take them too. */
  public Totals totals() {
    Totals totals = new Totals(state.source.size());
    visit((batch, record) -> totals.add(record));
    return totals;
  }

  /** Visits the records that the source still has, batch by batch. */
  public void visit(BiConsumer<PendingBatch, RecordView> visitor) {
    Map<Route, Supplier<@Nullable RecordView>> readers = new HashMap<>();
    Map<Route, @Nullable RecordView> heads = new HashMap<>();
    records.forEach((route, buffer) -> readers.put(route, buffer.reader(route.from())));
    readers.forEach((route, reader) -> heads.put(route, reader.get()));
    for (PendingBatch batch : state.pending) {
      for (PendingBatch.Span span : batch.spans) {
        Route route = new Route(span.partition, batch.partition);
        RecordView head = heads.get(route);
        for (;
            head != null && head.offset < span.to;
            head = requireNonNull(readers.get(route)).get()) {
          if (head.offset >= span.from) {
            visitor.accept(batch, head);
          }
        }
        heads.put(route, head);
      }
    }
  }

  /**
   * Writes them: the very same batches, but for records that compaction has taken or that are now
   * skipped.
   */
  public void writeTo(Destination destination) {
    if (state.pending.isEmpty()) {
      return;
    }
    Map<PendingBatch, OpenBatch> again = new LinkedHashMap<>();
    Map<Integer, Long> hashes = new HashMap<>();
    long[] skipped = {0};
    state.pending.forEach(batch -> hashes.putIfAbsent(batch.partition, batch.hashBefore));
    visit(
        (batch, record) -> {
          if (destination.skips(record)) {
            skipped[0]++;
            Optional.ofNullable(again.get(batch)).ifPresent(OpenBatch::skip);
            return;
          }
          OpenBatch open =
              again.computeIfAbsent(
                  batch,
                  unused ->
                      new OpenBatch(
                          state,
                          batch.partition,
                          requireNonNull(hashes.get(batch.partition)),
                          new RecordBuffer(0)));
          open.add(record, RecordSize.of(record));
          hashes.put(batch.partition, open.saved.hash);
        });
    long missing =
        state.pendingRecords()
            - skipped[0]
            - again.values().stream().mapToLong(batch -> batch.saved.records).sum();
    if (state.done()) {
      requireNonNull(state.caughtUp).expired += expired ? missing : 0;
    } else if (missing > 0 && !expired && runStart.source().isCompacted()) {
      new TombstoneClock(context.request(), runStart.source())
          .checkMissing(state, runStart.source());
    } else if (missing != 0
        || again.entrySet().stream()
            .anyMatch(batch -> batch.getKey().hash != batch.getValue().saved.hash)) {
      throw context
          .request()
          .startAgain(
              runStart.source().name()
                  + " has dropped records that an interrupted run was about to copy.");
    }
    state.pending.clear();
    for (OpenBatch batch : again.values()) {
      batch.records.compressWith(requireNonNullElse(context.request().compression(), "none"));
      state.pending.add(batch.saved);
    }
    destination.write(
        state, new Destination.Round(List.copyOf(again.values()), List.of(), skipped[0]));
  }
}

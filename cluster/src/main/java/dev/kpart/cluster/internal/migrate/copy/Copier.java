package dev.kpart.cluster.internal.migrate.copy;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.cluster.internal.batches.RecordBuffer;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.order.Merge;
import dev.kpart.cluster.internal.migrate.order.RecordSize;
import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.records.RecordView;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Deals the records that a merge hands it into batches, and those into rounds. One round is
 * written, on another thread, while the next is filled.
 */
final class Copier implements AutoCloseable {
  private static final int MOST_BATCH_BYTES = 256 << 10;
  private static final long MOST_ROUND_BYTES = 32 << 20;

  /**
   * So that the saved state stays small. A batch counts as several, and each partition adds to the
   * allowance.
   */
  private static final int MOST_SPANS = 16_000;

  private static final int SPANS_PER_BATCH = 6;
  private static final int MOST_PARTITIONS_ALLOWED_FOR = 10_000;

  /** What a record takes in a batch beyond its key, value and headers, at most. */
  private static final int RECORD_OVERHEAD = 32;

  /** A slow copy still shows in the target. */
  private static final long MOST_ROUND_NANOS = Duration.ofSeconds(2).toNanos();

  private final Context context;
  private final State state;
  private final Merge merge;
  private final TopicFeed feed;
  private final CopiedOffsetsCheck offsetsCheck;
  private final Destination destination;
  private final Placer placer;
  private final Placer sourcePlacer;
  private final long roundBytes;
  private final int batchBytes;
  private final int capacity;
  private final int mostSpans;
  private final long startedAt = System.currentTimeMillis();
  private final @Nullable OpenBatch[] open;
  private final long[] hashes;
  private final Deque<RecordBuffer> spare = new ArrayDeque<>();
  private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);
  private List<OpenBatch> batches = new ArrayList<>();
  private List<OpenBatch> beingWritten = List.of();
  private List<Doubt> doubts = new ArrayList<>();
  private long skipped;
  private int items;
  private int spans;
  private long bytes;
  private long since;
  private long latestAtHome;
  private long latestAway;
  private long tombstones;
  private long copied;

  /** Takes the most bytes that the target accepts in a batch. */
  Copier(
      Context context,
      State state,
      Merge merge,
      TopicFeed feed,
      CopiedOffsetsCheck offsetsCheck,
      Destination destination,
      int batchLimit) {
    this.context = context;
    this.state = state;
    this.merge = merge;
    this.feed = feed;
    this.offsetsCheck = offsetsCheck;
    this.destination = destination;
    placer = state.targetPlacer();
    sourcePlacer = state.sourcePlacer();
    roundBytes = Math.min(MOST_ROUND_BYTES, context.options().memoryBytes() / 16);
    // Half, since compression can also add to a batch.
    batchBytes =
        context.targetCluster().writeLimit().burstBytes(Math.min(MOST_BATCH_BYTES, batchLimit / 2));
    open = new OpenBatch[state.target.size()];
    mostSpans =
        MOST_SPANS + 2 * SPANS_PER_BATCH * Math.min(open.length, MOST_PARTITIONS_ALLOWED_FOR);
    capacity = (int) Math.min(batchBytes, roundBytes / open.length);
    hashes = state.ofTarget(partition -> partition.copied.hash);
    latestAtHome = state.latestAtHome;
    latestAway = state.latestAway;
  }

  void copy(RecordView record) {
    int size = RecordSize.of(record);
    makeRoomFor(size + RECORD_OVERHEAD);
    offsetsCheck.requireNext(record.partition, record.offset);
    int partition = placer.partition(record);
    if (!destination.skips(record)) {
      spans += batchFor(partition, size).add(record, size) ? 1 : 0;
    } else {
      skipped++;
      Optional.ofNullable(open[partition]).ifPresent(OpenBatch::skip);
    }
    count(record);
    if (++copied % 1024 == 0) {
      context.progress().advance(1024);
    }
  }

  void doubt(Doubt doubt) {
    makeRoomFor(doubt.key().length() + 4 * RECORD_OVERHEAD);
    doubts.add(doubt);
  }

  /** Ends a round that has waited long for records, and all writing if the run must yield. */
  void betweenFetches() {
    try {
      context.checkpoint().run();
    } catch (YieldSignal.Yielding yielding) {
      destination.write(state, endRound());
      throw yielding;
    }
    if (items > 0 && System.nanoTime() - since > MOST_ROUND_NANOS) {
      writeRound();
    }
  }

  /** Returns how many tombstones this run has copied. */
  long tombstones() {
    return tombstones;
  }

  /**
   * Waits for the round before, and brings the state up to date with this one, which is not yet
   * written.
   */
  Destination.Round endRound() {
    for (int partition = 0; partition < open.length; partition++) {
      closeBatch(partition);
    }
    try {
      writing.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    spare.clear();
    // Only arrays that have not grown, or every one would come to be as large as the largest
    // record.
    beingWritten.stream()
        .filter(batch -> batch.records.capacity() == capacity)
        .forEach(batch -> spare.push(batch.records.recycled()));
    beingWritten = batches;
    long[] next = merge.next();
    offsetsCheck.requireAllBelow(next);
    for (int partition = 0; partition < next.length; partition++) {
      State.SourcePartition saved = state.source.get(partition);
      saved.epoch = next[partition] > saved.next ? feed.leaderEpoch(partition) : saved.epoch;
      saved.next = next[partition];
    }
    state.latestAtHome = latestAtHome;
    state.latestAway = latestAway;
    batches.forEach(batch -> state.pending.add(batch.saved));
    Destination.Round round = new Destination.Round(batches, doubts, skipped);
    batches = new ArrayList<>();
    doubts = new ArrayList<>();
    skipped = 0;
    items = 0;
    spans = 0;
    bytes = 0;
    return round;
  }

  /** No write outlives the copy, also if that has failed. */
  @Override
  public void close() {
    writing.exceptionally(failure -> null).join();
  }

  /** Ends a round before a record rather than after, so the last one is always the caller's. */
  private void makeRoomFor(int size) {
    if (items > 0
        && (items >= context.request().transactionRecords()
            || bytes + size > roundBytes
            || spans >= mostSpans)) {
      writeRound();
    }
    if (items++ == 0) {
      since = System.nanoTime();
    }
    bytes += size;
  }

  private void writeRound() {
    Destination.Round round = endRound();
    writing =
        CompletableFuture.runAsync(
            () -> destination.write(state, round), task -> new Thread(task, "kpart-write").start());
  }

  private OpenBatch batchFor(int partition, int size) {
    OpenBatch batch = open[partition];
    if (batch == null || batch.records.bytes() + size + RECORD_OVERHEAD > batchBytes) {
      closeBatch(partition);
      batch =
          new OpenBatch(
              state,
              partition,
              hashes[partition],
              spare.isEmpty() ? new RecordBuffer(capacity) : spare.pop());
      open[partition] = batch;
      batches.add(batch);
      spans += SPANS_PER_BATCH;
    }
    return batch;
  }

  private void closeBatch(int partition) {
    OpenBatch batch = open[partition];
    if (batch != null) {
      open[partition] = null;
      hashes[partition] = batch.saved.hash;
      batch.records.compressWith(requireNonNullElse(context.request().compression(), feed.codec()));
      destination.prepare(batch);
    }
  }

  private void count(RecordView record) {
    if (record.keyLength < 0) {
      return;
    }
    tombstones += record.valueLength < 0 ? 1 : 0;
    long time = record.time;
    // One stamp in the future would make every later arrival look late.
    if (time > startedAt || time <= Math.min(latestAtHome, latestAway)) {
      return;
    }
    if (sourcePlacer.isHome(record)) {
      latestAtHome = Math.max(latestAtHome, time);
    } else {
      latestAway = Math.max(latestAway, time);
    }
  }
}

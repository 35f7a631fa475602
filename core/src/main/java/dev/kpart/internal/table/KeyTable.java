package dev.kpart.internal.table;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.Parallel;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.spill.SpillFile;
import dev.kpart.internal.spill.SpillFile.Segment;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The key table on one machine. Fill it through one {@link RecordSink} for each thread, close
 * those, {@link #seal} it, then make any number of passes, one at a time. Shards that do not fit in
 * memory go to disk.
 */
public final class KeyTable implements Shards, AutoCloseable {
  private static final int MOST_LANES = 64;

  /** Sorting each shard anew for so many passes costs less than storing it sorted. */
  private static final int PASSES_UNMERGED = 2;

  private final TableOptions options;
  private final List<GroupOffsets> groups;
  private final SpillDirectory directory;
  private final SpillFile store;
  private final Combiner combiner;
  private final List<Deque<Segment>> shards = new ArrayList<>();
  private @Nullable Source source;
  private int passes;
  private boolean isMerged;

  public KeyTable(TableOptions options) {
    this(options, List.of());
  }

  /** Makes a table that also tracks how far these groups have read each key. */
  public KeyTable(TableOptions options, List<GroupOffsets> groups) {
    this.options = options;
    this.groups = List.copyOf(groups);
    // Half of the memory is for the writers, a quarter for what they pass on when full.
    this.directory = new SpillDirectory(options.tmpDir(), options.memoryBytes());
    this.store = new SpillFile(directory, options.memoryBytes() / 4);
    int lanes = Math.min(4 * options.threads(), MOST_LANES);
    this.combiner =
        new Combiner(
            options.codecs().byBytes(), groups, lanes, options.memoryBytes() / 2, this::store);
    for (int shard = 0; shard < Combiner.SHARDS; shard++) {
      shards.add(new ArrayDeque<>(2));
    }
  }

  /** Returns one thread's way into the table. */
  public RecordSink newSink() {
    return new LaneSink(combiner);
  }

  /** The same, and quicker, for a thread that reads whole partitions, each in long runs. */
  public RecordSink newPartitionSink() {
    return new PartitionSink(combiner);
  }

  /** Ends the writing, once every writer is closed, and says where the records came from. */
  public KeyTable seal(Source description) {
    combiner.finish(options.threads());
    if (store.hasSpilled()) {
      mergeSegments();
    }
    source = description;
    return this;
  }

  /** Corrects what is said of the records, once a pass has shown more. */
  public void describe(Source description) {
    source = description;
  }

  @Override
  public List<SchemaId> headerIds() {
    return combiner.headerIds().list();
  }

  @Override
  public void regroup(KeyDecoder decoder) {
    List<Deque<Segment>> before = List.copyOf(shards);
    shards.replaceAll(moved -> new ArrayDeque<>());
    long bufferBytes = options.memoryBytes() / 8 / options.threads();
    Parallel.share(
            options.threads(),
            Combiner.SHARDS,
            () -> new ShardWriter(decoder, groups.size(), bufferBytes, this::store),
            (writer, shard) -> {
              while (!before.get(shard).isEmpty()) {
                writer.add(store.take(before.get(shard).remove()));
              }
            })
        .forEach(ShardWriter::flush);
    mergeSegments();
  }

  @Override
  public Source source() {
    return requireNonNull(source, "the table is not sealed");
  }

  @Override
  public KeyCodecs codecs() {
    return options.codecs();
  }

  @Override
  public Clock clock() {
    return options.clock();
  }

  @Override
  public <S extends Summary<S>> S summarize(Summary.Factory<S> factory) {
    beginPass();
    return pass(factory, this::visit);
  }

  /**
   * Makes one pass over this table and another as if they were one topic, the other's partition
   * numbers raised by {@code shift}. Neither may track groups.
   */
  public <S extends Summary<S>> S summarizeBeside(
      KeyTable other, int shift, Summary.Factory<S> factory) {
    beginPass();
    other.beginPass();
    return pass(
        factory,
        (rows, shard, visitor) -> {
          shards.get(shard).forEach(segment -> rows.add(store.get(segment)));
          other
              .shards
              .get(shard)
              .forEach(segment -> rows.add(rows.shifted(other.store.get(segment), shift)));
          rows.visitAdded(visitor);
        });
  }

  /** Visits every key on this thread, in an order that depends on the keys alone. */
  public void visit(KeyVisitor visitor) {
    beginPass();
    Rows rows = newRows();
    for (int shard = 0; shard < Combiner.SHARDS; shard++) {
      visit(rows, shard, visitor);
    }
  }

  @Override
  public void close() {
    shards.forEach(Deque::clear);
    directory.close();
  }

  private void mergeSegments() {
    Parallel.share(
        options.threads(),
        Combiner.SHARDS,
        this::newRows,
        (rows, shard) -> {
          Deque<Segment> segments = shards.get(shard);
          while (!segments.isEmpty()) {
            rows.add(store.take(segments.remove()));
          }
          segments.add(store.put(rows.merged()));
        });
    isMerged = true;
  }

  private synchronized void store(int shard, byte[] segment) {
    shards.get(shard).add(store.put(segment));
  }

  private void beginPass() {
    requireNonNull(source, "the table is not sealed");
    if (!isMerged && ++passes > PASSES_UNMERGED) {
      mergeSegments();
    }
  }

  private void visit(Rows rows, int shard, KeyVisitor visitor) {
    if (isMerged) {
      rows.visit(store.get(shards.get(shard).element()), visitor);
    } else {
      for (Segment segment : shards.get(shard)) {
        rows.add(store.get(segment));
      }
      rows.visitAdded(visitor);
    }
  }

  private Rows newRows() {
    return new Rows(groups.size());
  }

  private interface ShardVisit {
    void run(Rows rows, int shard, KeyVisitor visitor);
  }

  private <S extends Summary<S>> S pass(Summary.Factory<S> factory, ShardVisit visit) {
    record Worker<S>(Rows rows, S summary) {}
    List<Worker<S>> workers =
        Parallel.share(
            options.threads(),
            Combiner.SHARDS,
            () -> new Worker<>(newRows(), factory.create()),
            (worker, shard) -> visit.run(worker.rows(), shard, worker.summary()));
    S total = workers.get(0).summary();
    workers.stream().skip(1).forEach(worker -> total.merge(worker.summary()));
    return total;
  }
}

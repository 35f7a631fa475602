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
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The key table on one machine. Fill it through one {@link RecordSink} for each thread, close
 * those, {@link #seal} it, then make any number of passes. Shards that do not fit in memory go to
 * disk.
 */
public final class KeyTable implements Shards, AutoCloseable {
  private static final int MOST_LANES = 64;

  private final TableOptions options;
  private final List<GroupOffsets> groups;
  private final SpillDirectory directory;
  private final SpillFile store;
  private final Combiner combiner;
  private final List<Deque<Segment>> shards = new ArrayList<>();
  private @Nullable Source source;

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
    mergeSegments();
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
    List<Segment> before = shards.stream().map(Deque::remove).toList();
    long bufferBytes = options.memoryBytes() / 8 / options.threads();
    Parallel.share(
            options.threads(),
            Combiner.SHARDS,
            () -> new ShardWriter(decoder, groups.size(), bufferBytes, this::store),
            (writer, shard) -> writer.add(store.take(before.get(shard))))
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
    return pass(factory, (rows, shard) -> read(shard));
  }

  /**
   * Makes one pass over this table and another as if they were one topic, the other's partition
   * numbers raised by {@code shift}. Neither may track groups.
   */
  public <S extends Summary<S>> S summarizeBeside(
      KeyTable other, int shift, Summary.Factory<S> factory) {
    return pass(
        factory,
        (rows, shard) ->
            rows.merge(List.of(read(shard), rows.shifted(other.read(shard), shift)).iterator()));
  }

  /** Visits every key on this thread, in an order that depends on the keys alone. */
  public void visit(KeyVisitor visitor) {
    Rows rows = newRows();
    for (int shard = 0; shard < Combiner.SHARDS; shard++) {
      rows.visit(read(shard), visitor);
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
          Iterator<byte[]> taken =
              IntStream.range(0, segments.size())
                  .mapToObj(i -> store.take(segments.remove()))
                  .iterator();
          segments.add(store.put(rows.merge(taken)));
        });
  }

  private synchronized void store(int shard, byte[] segment) {
    shards.get(shard).add(store.put(segment));
  }

  private byte[] read(int shard) {
    requireNonNull(source, "the table is not sealed");
    return store.get(shards.get(shard).element());
  }

  private Rows newRows() {
    return new Rows(groups.size());
  }

  private <S extends Summary<S>> S pass(
      Summary.Factory<S> factory, BiFunction<Rows, Integer, byte[]> content) {
    record Worker<S>(Rows rows, S summary) {}
    List<Worker<S>> workers =
        Parallel.share(
            options.threads(),
            Combiner.SHARDS,
            () -> new Worker<>(newRows(), factory.create()),
            (worker, shard) ->
                worker.rows().visit(content.apply(worker.rows(), shard), worker.summary()));
    S total = workers.get(0).summary();
    workers.stream().skip(1).forEach(worker -> total.merge(worker.summary()));
    return total;
  }
}

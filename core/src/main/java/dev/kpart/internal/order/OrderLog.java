package dev.kpart.internal.order;

import dev.kpart.internal.Parallel;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.spill.SpillFile;
import dev.kpart.internal.table.TableOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Keeps what a check of order needs of every record, on disk if need be, and then counts. */
public final class OrderLog implements AutoCloseable {
  private final SequenceField field;
  private final TableOptions options;
  private final SpillDirectory directory;
  private final SpillFile store;
  private final List<List<SpillFile.Segment>> shards =
      Stream.<List<SpillFile.Segment>>generate(ArrayList::new).limit(RunWriter.SHARDS).toList();
  private final OrderCounts unread = new OrderCounts();

  public OrderLog(SequenceField field, TableOptions options) {
    this.field = field;
    this.options = options;
    directory = new SpillDirectory(options.tmpDir(), foldBytes());
    store = new SpillFile(directory, options.memoryBytes() / 4);
  }

  /** Returns one thread's way into the log. Its records count once it is closed. */
  public RecordVisitor newVisitor() {
    return new RunWriter(field, this::store, this::addUnread);
  }

  /** Call once, after every visitor has been closed. */
  public OrderCounts count() {
    return Parallel.share(
            options.threads(),
            RunWriter.SHARDS,
            () -> new OrderFold(field.field() == null, directory, foldBytes()),
            (fold, shard) -> {
              fold.addShard(shards.get(shard).stream().map(store::take).iterator());
              shards.get(shard).clear();
            })
        .stream()
        .map(OrderFold::counts)
        .reduce(unread, OrderCounts::merge);
  }

  @Override
  public void close() {
    directory.close();
  }

  private long foldBytes() {
    return options.memoryBytes() / 4 / options.threads();
  }

  private synchronized void store(int shard, byte[] run) {
    shards.get(shard).add(store.put(run));
  }

  private synchronized void addUnread(SequenceField.Reader reader) {
    unread.add(reader);
  }
}

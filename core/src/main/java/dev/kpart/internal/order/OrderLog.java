package dev.kpart.internal.order;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.audit.OrderCheck;
import dev.kpart.internal.Parallel;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.spill.Sorter;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.spill.SpillFile;
import dev.kpart.internal.table.TableOptions;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Keeps what a check of order needs of every record, on disk if need be, and then counts. */
public final class OrderLog implements AutoCloseable {
  private static final long MOST_IN_MEMORY = 64 << 20;

  private final SequenceField field;
  private final TableOptions options;
  private final SpillDirectory directory;
  private final SpillFile store;
  private final List<List<SpillFile.Segment>> shards =
      Stream.<List<SpillFile.Segment>>generate(ArrayList::new).limit(RunWriter.SHARDS).toList();
  private final OrderCounts unread = new OrderCounts();
  private final Map<OrderCheck.Mark, Sorter<SequencedRecord>> broken =
      new EnumMap<>(OrderCheck.Mark.class);

  /** A key with a break, and its latest record of that kind. */
  public record BrokenKey(Key key, OrderCheck.Mark mark, int partition, long offset) {}

  public OrderLog(SequenceField field, TableOptions options) {
    this.field = field;
    this.options = options;
    directory = new SpillDirectory(options.tmpDir(), foldBytes());
    // The collector would copy more at greater cost than the page cache does.
    store = new SpillFile(directory, Math.min(MOST_IN_MEMORY, options.memoryBytes() / 4));
    for (OrderCheck.Mark mark : OrderCheck.Mark.values()) {
      broken.put(
          mark, new Sorter<>(directory, SequencedRecord.CODEC, SequencedRecord.BY_KEY_AND_PLACE));
    }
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
            () ->
                new OrderFold(
                    field.field() == null,
                    directory,
                    foldBytes(),
                    found -> requireNonNull(broken.get(found.mark())).add(found.record())),
            (fold, shard) -> {
              fold.addShard(shards.get(shard).stream().map(store::take).iterator());
              shards.get(shard).clear();
            })
        .stream()
        .map(OrderFold::counts)
        .reduce(unread, OrderCounts::merge);
  }

  /** Call once, after counting. */
  public void listKeys(Consumer<BrokenKey> listener) {
    broken.forEach(
        (mark, records) ->
            records.drain(
                record ->
                    listener.accept(
                        new BrokenKey(record.key(), mark, record.partition(), record.offset()))));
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

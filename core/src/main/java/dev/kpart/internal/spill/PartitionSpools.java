package dev.kpart.internal.spill;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A sequence of items for each partition, on disk. Each is read once, at its own pace. */
public final class PartitionSpools<T> implements AutoCloseable {
  private final Map<Integer, Spool<T>> spools = new HashMap<>();

  private @Nullable Spool<T> last;

  private final @Nullable SpillFile file;

  private PartitionSpools(@Nullable SpillFile file) {
    this.file = file;
  }

  public static <T> PartitionSpools<T> none() {
    return new PartitionSpools<>(null);
  }

  /** Empties a sorter whose order is by partition first. */
  public static <T> PartitionSpools<T> of(Sorter<T> sorter, ToIntFunction<T> partitionOf) {
    PartitionSpools<T> all = new PartitionSpools<>(new SpillFile(sorter.directory, 0));
    sorter.drain(
        item -> {
          int partition = partitionOf.applyAsInt(item);
          all.spool(partition, sorter).add(item);
        });
    all.sealLast();
    return all;
  }

  public boolean isEmpty() {
    return spools.isEmpty();
  }

  /** Returns the partition's next item, or null after its last. */
  public @Nullable T next(int partition) {
    Spool<T> spool = spools.get(partition);
    return spool == null ? null : spool.next();
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  private Spool<T> spool(int partition, Sorter<T> sorter) {
    Spool<T> spool = spools.get(partition);
    if (spool == null) {
      sealLast();
      spool = new Spool<>(requireNonNull(file), sorter.codec);
      spools.put(partition, spool);
      last = spool;
    }
    return spool;
  }

  private void sealLast() {
    if (last != null) {
      last.seal();
    }
  }
}

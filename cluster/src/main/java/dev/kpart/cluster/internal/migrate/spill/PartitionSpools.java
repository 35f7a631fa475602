package dev.kpart.cluster.internal.migrate.spill;

import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A sequence of items for each partition, on disk. Each is read once, at its own pace. */
public final class PartitionSpools<T> implements AutoCloseable {
  private final Map<Integer, Spool<T>> spools = new HashMap<>();

  private @Nullable Spool<T> last;

  private PartitionSpools() {}

  public static <T> PartitionSpools<T> none() {
    return new PartitionSpools<>();
  }

  /** Empties a sorter whose order is by partition first. */
  public static <T> PartitionSpools<T> of(Sorter<T> sorter, ToIntFunction<T> partitionOf) {
    PartitionSpools<T> all = new PartitionSpools<>();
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
    spools.values().forEach(Spool::close);
  }

  private Spool<T> spool(int partition, Sorter<T> sorter) {
    Spool<T> spool = spools.get(partition);
    if (spool == null) {
      sealLast();
      spool = sorter.newSpool();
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

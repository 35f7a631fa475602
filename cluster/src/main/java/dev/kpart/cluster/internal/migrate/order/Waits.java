package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.cluster.internal.migrate.spill.Scratch;
import dev.kpart.cluster.internal.migrate.spill.Sorter;
import dev.kpart.cluster.internal.migrate.spill.Spool;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every partition's waits, on disk and in offset order. */
public final class Waits implements AutoCloseable {
  private final Map<Integer, Spool<Wait>> byPartition = new HashMap<>();

  private Waits() {}

  /** For a source in which no key is split. */
  public static Waits none() {
    return new Waits();
  }

  static Waits of(Sorter<Wait> sorted, Scratch scratch) {
    Waits waits = new Waits();
    sorted.drain(
        wait -> {
          if (!waits.byPartition.containsKey(wait.partition())) {
            waits.byPartition.values().forEach(Spool::seal);
          }
          waits
              .byPartition
              .computeIfAbsent(wait.partition(), p -> new Spool<>(scratch, Wait.CODEC))
              .add(wait);
        });
    waits.byPartition.values().forEach(Spool::seal);
    return waits;
  }

  public boolean isEmpty() {
    return byPartition.isEmpty();
  }

  @Nullable Wait next(int partition) {
    Spool<Wait> spool = byPartition.get(partition);
    return spool == null ? null : spool.next();
  }

  @Override
  public void close() {
    byPartition.values().forEach(Spool::close);
  }
}

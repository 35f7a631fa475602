package dev.kpart.internal.repair;

import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.audit.Zombies;
import dev.kpart.internal.repair.RepairReport.Action;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyVisitor;
import dev.kpart.internal.writers.Rule;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a topic's keys into those that a tombstone repairs and those to leave alone. A tombstone in
 * any partition makes readers delete the key, so one is written only for a key that is surely
 * deleted: its newest record is a tombstone in the partition that the one current writer uses.
 */
public final class RepairableKeys implements KeyVisitor {
  public final @Nullable InferredWriter current;
  private final @Nullable Rule rule;
  private final Consumer<Entry> sink;

  public long repairedKeys;
  public long doubtfulKeys;
  public long staleTwins;
  public long tombstones;

  public RepairableKeys(@Nullable InferredWriter current, Consumer<Entry> sink) {
    this.current = current;
    this.rule = current == null ? null : Rule.Hashed.of(current);
    this.sink = sink;
  }

  @Override
  public void add(KeyRows key) {
    if (key.size() < 2) {
      return;
    }
    int current = rule == null ? -1 : rule.place(key);
    long values = IntStream.range(0, key.size()).filter(row -> !key.endsInTombstone(row)).count();
    if (values == 0) {
      return;
    }
    if (isSurelyDeleted(key, current)) {
      repairedKeys++;
      tombstones += values;
      listValues(key, Action.TOMBSTONE);
    } else if (values < key.size() && !isSurelyLive(key, current)) {
      doubtfulKeys++;
      listValues(key, Action.DOUBTFUL);
    } else if (values > 1) {
      staleTwins++;
    }
  }

  private static boolean isSurelyDeleted(KeyRows key, int current) {
    return Zombies.isZombie(key, current)
        && isNewestInCurrentPartition(key, current)
        && !hasLaterValue(key, current);
  }

  /** A row in the current partition passes for the newest if it has no time. */
  private static boolean hasLaterValue(KeyRows key, int current) {
    int tombstone = Zombies.newestRow(key, current);
    return IntStream.range(0, key.size())
        .anyMatch(row -> !key.endsInTombstone(row) && key.lastTime(row) > key.lastTime(tombstone));
  }

  /** Such as a key that was repaired, and created again later. */
  private static boolean isSurelyLive(KeyRows key, int current) {
    return isNewestInCurrentPartition(key, current) && !Zombies.isZombie(key, current);
  }

  private static boolean isNewestInCurrentPartition(KeyRows key, int current) {
    int newest = Zombies.newestRow(key, current);
    return newest >= 0 && key.partition(newest) == current;
  }

  private void listValues(KeyRows key, Action action) {
    for (int row = 0; row < key.size(); row++) {
      if (!key.endsInTombstone(row)) {
        sink.accept(new Entry(key.key(), key.partition(row), action));
      }
    }
  }
}

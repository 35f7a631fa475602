package dev.kpart.cluster.internal.repair;

import dev.kpart.internal.audit.Writer;
import dev.kpart.internal.audit.Zombies;
import dev.kpart.internal.migrate.RepairReport.Action;
import dev.kpart.internal.migrate.RepairReport.Entry;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyVisitor;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a topic's keys into those that a tombstone repairs and those to leave alone. A tombstone in
 * any partition makes readers delete the key, so one is written only for a key that is surely
 * deleted: its newest record is a tombstone in the partition that the one current writer uses.
 */
final class Diagnoses implements KeyVisitor {
  final @Nullable Writer current;
  private final Consumer<Entry> sink;

  long repairedKeys;
  long doubtfulKeys;
  long staleTwins;
  long tombstones;

  Diagnoses(@Nullable Writer current, Consumer<Entry> sink) {
    this.current = current;
    this.sink = sink;
  }

  @Override
  public void add(KeyRows key) {
    if (key.size() < 2) {
      return;
    }
    int home = current == null ? -1 : current.place(key);
    long values = IntStream.range(0, key.size()).filter(row -> !key.endsInTombstone(row)).count();
    if (values == 0) {
      return;
    }
    if (isSurelyDeleted(key, home)) {
      repairedKeys++;
      tombstones += values;
      listValues(key, Action.TOMBSTONE);
    } else if (values < key.size() && !isSurelyLive(key, home)) {
      doubtfulKeys++;
      listValues(key, Action.DOUBTFUL);
    } else if (values > 1) {
      staleTwins++;
    }
  }

  private static boolean isSurelyDeleted(KeyRows key, int home) {
    return Zombies.isZombie(key, home) && isNewestAtHome(key, home) && !hasLaterValue(key, home);
  }

  /** A home row passes for the newest if it has no time, as after an earlier repair. */
  private static boolean hasLaterValue(KeyRows key, int home) {
    int tombstone = Zombies.newestRow(key, home);
    return IntStream.range(0, key.size())
        .anyMatch(row -> !key.endsInTombstone(row) && key.lastTime(row) > key.lastTime(tombstone));
  }

  /** Such as a key that was repaired, and created again later. */
  private static boolean isSurelyLive(KeyRows key, int home) {
    return isNewestAtHome(key, home) && !Zombies.isZombie(key, home);
  }

  private static boolean isNewestAtHome(KeyRows key, int home) {
    int newest = Zombies.newestRow(key, home);
    return newest >= 0 && key.partition(newest) == home;
  }

  private void listValues(KeyRows key, Action action) {
    for (int row = 0; row < key.size(); row++) {
      if (!key.endsInTombstone(row)) {
        sink.accept(new Entry(key.key(), key.partition(row), action));
      }
    }
  }
}

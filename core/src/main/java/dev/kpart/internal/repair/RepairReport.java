package dev.kpart.internal.repair;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.internal.keys.KeyDisplay;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a repair would do, or has done. The lists hold a few examples each.
 *
 * @param scheme the one current writer's scheme; null if there is no such writer
 * @param tombstones how many tombstones are, or would be, written
 * @param repairedKeys the keys that they are for
 * @param doubtfulKeys keys that look deleted, but are left alone
 * @param staleTwins live keys that also have a value in another partition
 * @param recreatedKeys repaired keys that were written again during the repair
 */
public record RepairReport(
    String topic,
    boolean executed,
    @Nullable Scheme scheme,
    long tombstones,
    long repairedKeys,
    long doubtfulKeys,
    long staleTwins,
    long recreatedKeys,
    List<Entry> repairs,
    List<Entry> doubtful,
    List<Entry> recreated,
    List<Finding> findings) {

  /** A key, and a partition that holds a value for it. */
  public record Entry(Key key, int partition, Action action) implements Comparable<Entry> {
    public Entry shownBy(KeyDisplay display) {
      return new Entry(display.of(key), partition, action);
    }

    @Override
    public int compareTo(Entry other) {
      return Comparator.comparing(Entry::key)
          .thenComparingInt(Entry::partition)
          .compare(this, other);
    }
  }

  public enum Action {
    TOMBSTONE,
    DOUBTFUL,
    RECREATED
  }
}

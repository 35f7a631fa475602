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
 * @param executed whether the tombstones were written
 * @param scheme the scheme of the one current partitioner; null if there is none
 * @param tombstones how many tombstones are, or would be, written
 * @param repairedKeys the keys that they are for
 * @param doubtfulKeys keys that look deleted, but are left alone
 * @param staleTwins live keys that also have a value in another partition
 * @param recreatedKeys repaired keys that were written again during the repair
 * @param repairs some of the repaired keys
 * @param doubtful some of the doubtful keys
 * @param recreated some of the keys that were written again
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

  /**
   * A key, and a partition that holds a value for it.
   *
   * @param partition one that holds a value for it
   * @param action what is done about that
   */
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

package dev.kpart.internal.audit;

import dev.kpart.internal.table.KeyRows;

/** What a key's rows leave behind on a compacted topic, where each partition is compacted alone. */
public final class Zombies {
  private Zombies() {}

  /**
   * Returns whether the key's newest record is a tombstone while another partition still ends in a
   * value.
   *
   * @param current the partition where the current writer puts the key, or negative if there is
   *     none
   */
  public static boolean isZombie(KeyRows key, int current) {
    int newest = newestRow(key, current);
    return newest >= 0
        && key.endsInTombstone(newest)
        && hasValueOutside(key, key.partition(newest));
  }

  /**
   * Returns whether the key's newest record is a value and another partition keeps an older one.
   */
  public static boolean hasStaleTwin(KeyRows key, int current) {
    int newest = newestRow(key, current);
    return newest >= 0
        && !key.endsInTombstone(newest)
        && hasValueOutside(key, key.partition(newest));
  }

  /** Returns whether a value lies where no update or delete of the current writer will reach it. */
  public static boolean isStranded(KeyRows key, int current) {
    return current >= 0 && hasValueOutside(key, current);
  }

  /**
   * Returns the row with the newest record, or -1 if that cannot be told. The current row wins a
   * tie, and also if it has no time. A tombstone without one never does elsewhere.
   */
  public static int newestRow(KeyRows key, int current) {
    long newestTime = Long.MIN_VALUE;
    for (int row = 0; row < key.size(); row++) {
      newestTime = Math.max(newestTime, key.lastTime(row));
    }
    int newest = -1;
    int tied = 0;
    for (int row = 0; row < key.size(); row++) {
      boolean untimed = key.lastTime(row) == KeyRows.NO_TIME;
      boolean latest = key.lastTime(row) == newestTime;
      if (key.partition(row) == current && (untimed || latest)) {
        return row;
      }
      if (latest || (untimed && !key.endsInTombstone(row))) {
        newest = row;
        tied++;
      }
    }
    return tied == 1 ? newest : -1;
  }

  private static boolean hasValueOutside(KeyRows key, int partition) {
    for (int row = 0; row < key.size(); row++) {
      if (key.partition(row) != partition && !key.endsInTombstone(row)) {
        return true;
      }
    }
    return false;
  }
}

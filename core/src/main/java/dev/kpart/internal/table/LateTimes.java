package dev.kpart.internal.table;

/**
 * What a row knows of records whose timestamp is below one before them, in one long that is 0 for a
 * row in order: how many there are, and how far its highest timestamp is above its last. That is
 * exact while records come in the order of their offsets, and marked as unsure otherwise.
 */
final class LateTimes {
  private static final long UNSURE = 1;
  private static final long ONE = 2;
  private static final int LEAD_SHIFT = 24;
  private static final long MOST = (1L << (LEAD_SHIFT - 1)) - 1;
  private static final long MOST_LEAD = Long.MAX_VALUE >> LEAD_SHIFT;

  private LateTimes() {}

  static long count(long late) {
    return late / ONE & MOST;
  }

  static boolean isUnsure(long late) {
    return (late & UNSURE) != 0;
  }

  /** Adds a record after the row's last. */
  static long append(long late, long lastTime, long time) {
    long highest = lastTime + (late >> LEAD_SHIFT);
    if (time == KeyRows.NO_TIME) {
      return lastTime == KeyRows.NO_TIME ? late : late | UNSURE;
    }
    return pack(
        count(late) + (time < highest ? 1 : 0), Math.max(0, highest - time), isUnsure(late));
  }

  /** Adds a record that comes before the row's last, and perhaps before its first. */
  static long insert(long late, boolean isFirst, long firstTime, long time) {
    return time == KeyRows.NO_TIME || (isFirst && late == 0 && time <= firstTime)
        ? late
        : late | UNSURE;
  }

  /** Joins two parts of a row, of which the second starts later. */
  static long join(long first, long lastTime, long second, long firstTime, boolean overlap) {
    boolean inOrder =
        !overlap && count(second) == 0 && firstTime >= lastTime + (first >> LEAD_SHIFT);
    boolean untimed = lastTime == KeyRows.NO_TIME && firstTime == KeyRows.NO_TIME;
    return pack(
        count(first) + count(second),
        second >> LEAD_SHIFT,
        isUnsure(first | second) || !(inOrder || untimed));
  }

  private static long pack(long count, long lead, boolean unsure) {
    return Math.min(lead, MOST_LEAD) << LEAD_SHIFT
        | Math.min(count, MOST) * ONE
        | (unsure || count > MOST || lead > MOST_LEAD ? UNSURE : 0);
  }
}

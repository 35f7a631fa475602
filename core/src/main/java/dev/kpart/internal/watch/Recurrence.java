package dev.kpart.internal.watch;

import java.time.Duration;

/**
 * Tells from the times at which a cause has shown whether it still holds. Times are milliseconds.
 */
final class Recurrence {
  /** After a longer pause it is a new incident, and not the same one's rhythm. */
  private static final long LONGEST_PAUSE = Duration.ofMinutes(15).toMillis();

  private final long leastQuiet;
  private long last = Long.MIN_VALUE / 2;
  private long longestPause;

  Recurrence(long leastQuiet) {
    this.leastQuiet = leastQuiet;
  }

  void seen(long now) {
    longestPause = now - last > LONGEST_PAUSE ? 0 : Math.max(longestPause, now - last);
    last = now;
  }

  /** Only the time up to which every record has been read counts as quiet. */
  boolean holds(long readUpTo) {
    return readUpTo - last < Math.max(leastQuiet, 2 * longestPause);
  }
}

package dev.kpart.internal.writers;

import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** The hours in which a writer is known to have written, and so how long it is used to pausing. */
final class Pauses implements Serializable {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final int DAY_HOURS = 24;

  /** A job that runs daily keeps within so many hours of the day. */
  private static final int DAILY_JOB_HOURS = 4;

  /** Since 1970, up to the year 2089. */
  private static final int MOST_HOURS = 1 << 20;

  private final BitSet hours = new BitSet();

  /** A row keeps only its first and last time. These add up the rows that hide others between. */
  private long hiddenMillis;

  private long hiddenPauses;

  void add(KeyRows key, int row) {
    long first = key.firstTime(row);
    long last = key.lastTime(row);
    if (Math.min(first, last) < 0 || Math.max(first, last) >= MOST_HOURS * HOUR) {
      return;
    }
    note((int) (first / HOUR));
    note((int) (last / HOUR));
    if (key.records(row) > 2 && last - first > HOUR) {
      hiddenMillis += last - first;
      hiddenPauses += key.records(row) - 1;
    }
  }

  /** Nearly every hour is known already, and reading it is cheaper than writing it. */
  private void note(int hour) {
    if (!hours.get(hour)) {
      hours.set(hour);
    }
  }

  void merge(Pauses other) {
    hours.or(other.hours);
    hiddenMillis += other.hiddenMillis;
    hiddenPauses += other.hiddenPauses;
  }

  /** Returns the longest pause that the writer has come back from, in whole hours' milliseconds. */
  long longestMillis() {
    int[] known = hours.stream().toArray();
    long longest = HOUR * longestGap(known);
    if (hiddenPauses == 0) {
      return longest;
    }
    // Hidden records may fill that gap. What is left to go by is how often a key comes again.
    int[] ofTwoDays =
        Arrays.stream(known)
            .flatMap(hour -> IntStream.of(hour % DAY_HOURS, hour % DAY_HOURS + DAY_HOURS))
            .distinct()
            .sorted()
            .toArray();
    boolean daily = longestGap(ofTwoDays) >= DAY_HOURS - DAILY_JOB_HOURS;
    return Math.min(longest, Math.max(daily ? DAY_HOURS * HOUR : 0, hiddenMillis / hiddenPauses));
  }

  /** Returns the most hours in a row that are missing. */
  private static int longestGap(int[] rising) {
    return IntStream.range(1, rising.length)
        .map(i -> rising[i] - rising[i - 1] - 1)
        .max()
        .orElse(0);
  }
}

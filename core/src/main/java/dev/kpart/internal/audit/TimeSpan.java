package dev.kpart.internal.audit;

import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The earliest and the latest time of some rows. */
final class TimeSpan implements Serializable {
  long from = Long.MAX_VALUE;
  long to = KeyRows.NO_TIME;

  void add(KeyRows key, int row) {
    add(key.firstTime(row));
    add(key.lastTime(row));
  }

  void merge(TimeSpan other) {
    from = Math.min(from, other.from);
    to = Math.max(to, other.to);
  }

  boolean isKnown() {
    return to != KeyRows.NO_TIME;
  }

  @Nullable Instant start() {
    return isKnown() ? Instant.ofEpochMilli(from) : null;
  }

  @Nullable Instant end() {
    return isKnown() ? Instant.ofEpochMilli(to) : null;
  }

  private void add(long time) {
    if (time >= 0) {
      from = Math.min(from, time);
      to = Math.max(to, time);
    }
  }
}

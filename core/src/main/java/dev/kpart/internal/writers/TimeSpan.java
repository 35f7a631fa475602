package dev.kpart.internal.writers;

import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The earliest and the latest time of some rows. */
public final class TimeSpan implements Serializable {
  public long from = Long.MAX_VALUE;
  public long to = KeyRows.NO_TIME;

  public void add(KeyRows key, int row) {
    add(key.firstTime(row));
    add(key.lastTime(row));
  }

  public void merge(TimeSpan other) {
    from = Math.min(from, other.from);
    to = Math.max(to, other.to);
  }

  public boolean isKnown() {
    return to != KeyRows.NO_TIME;
  }

  public @Nullable Instant start() {
    return isKnown() ? Instant.ofEpochMilli(from) : null;
  }

  public @Nullable Instant end() {
    return isKnown() ? Instant.ofEpochMilli(to) : null;
  }

  private void add(long time) {
    if (time >= 0) {
      from = Math.min(from, time);
      to = Math.max(to, time);
    }
  }
}

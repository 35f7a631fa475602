package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.writers.TableTotals;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * A pass that estimates how many records are stamped after a time. A row keeps only the times of
 * its first and last record, so on each partition the offset at that time is interpolated between
 * the nearest two that are known.
 */
final class RecordsSince implements Summary<RecordsSince> {
  private record Stamp(long offset, long time) implements Serializable {}

  private final long time;
  private final Map<Integer, Stamp> lastBefore = new HashMap<>();
  private final Map<Integer, Stamp> firstAfter = new HashMap<>();

  RecordsSince(long time) {
    this.time = time;
  }

  @Override
  public void add(KeyRows key) {
    for (int row = 0; row < key.size(); row++) {
      offer(key.partition(row), key.firstOffset(row), key.firstTime(row));
      offer(key.partition(row), key.lastOffset(row), key.lastTime(row));
    }
  }

  @Override
  public void merge(RecordsSince other) {
    List.of(other.lastBefore, other.firstAfter)
        .forEach(
            stamps ->
                stamps.forEach((partition, stamp) -> offer(partition, stamp.offset, stamp.time)));
  }

  long estimate(TableTotals totals) {
    double records = 0;
    for (int p : new TreeSet<>(firstAfter.keySet())) {
      Stamp after = requireNonNull(firstAfter.get(p));
      Stamp before = lastBefore.get(p);
      double from =
          before == null
              ? after.offset
              : before.offset
                  + 1
                  + Math.max(0, after.offset - before.offset - 1)
                      * (double) (time - before.time)
                      / (after.time - before.time);
      long end = totals.offsets.end(p);
      // Markers and compaction leave gaps among the offsets.
      records += (end - from) * totals.records.get(p) / (end - totals.offsets.start(p));
    }
    return Math.round(records);
  }

  private void offer(int partition, long offset, long stamped) {
    Map<Integer, Stamp> stamps = stamped > time ? firstAfter : lastBefore;
    Stamp known = stamps.get(partition);
    if (stamped != KeyRows.NO_TIME
        && (known == null || (stamped > time ? offset < known.offset : offset > known.offset))) {
      stamps.put(partition, new Stamp(offset, stamped));
    }
  }
}

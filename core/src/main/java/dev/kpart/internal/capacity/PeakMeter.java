package dev.kpart.internal.capacity;

import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the busiest minute. It counts by the second, and more coarsely as the history grows. */
public final class PeakMeter {
  private static final int MINUTE = 60;
  private static final int MOST_SLOTS = 100_000;

  /** About two years of minutes. Timestamps that fill more are hardly times. */
  private static final int MOST_MINUTES = 1_000_000;

  private static final int MOST_UNSHARED = 4_096;

  private static final class Slot {
    long records;
    long bytes;

    Slot plus(Slot other) {
      records += other.records;
      bytes += other.bytes;
      return this;
    }
  }

  private NavigableMap<Long, Slot> slots = new TreeMap<>();
  private int slotSeconds = 1;
  private boolean gaveUp;

  /** Returns one thread's visitor. */
  public RecordVisitor newVisitor() {
    return new RecordVisitor() {
      private final Map<Long, Slot> own = new HashMap<>();
      private Slot slot = new Slot();
      private long second = -1;

      @Override
      public void accept(RecordView record) {
        if (record.time < 0) {
          return;
        }
        if (record.time / 1000 != second) {
          if (own.size() >= MOST_UNSHARED) {
            close();
          }
          second = record.time / 1000;
          slot = own.computeIfAbsent(second, unused -> new Slot());
        }
        slot.records++;
        slot.bytes += (long) Math.max(0, record.keyLength) + Math.max(0, record.valueLength);
      }

      @Override
      public void close() {
        add(own);
        own.clear();
      }
    };
  }

  /** Returns null if no record has a time, or the times are too scattered. */
  public synchronized @Nullable Peak peak() {
    if (gaveUp || slots.isEmpty()) {
      return null;
    }
    Slot most = new Slot();
    long at = 0;
    for (long start : slots.keySet()) {
      Slot minute = new Slot();
      slots.subMap(start, start + MINUTE).values().forEach(minute::plus);
      at = minute.records > most.records ? start : at;
      most.records = Math.max(most.records, minute.records);
      most.bytes = Math.max(most.bytes, minute.bytes);
    }
    return new Peak(
        (double) most.records / MINUTE,
        (double) most.bytes / MINUTE,
        Instant.ofEpochSecond(at),
        slots.lastKey() - slots.firstKey() + slotSeconds < MINUTE);
  }

  private synchronized void add(Map<Long, Slot> more) {
    if (!gaveUp) {
      merge(more);
    }
    while (slots.size() > MOST_SLOTS && slotSeconds < MINUTE) {
      // Each width divides the next.
      slotSeconds = slotSeconds == 1 ? 5 : slotSeconds == 5 ? 15 : MINUTE;
      Map<Long, Slot> finer = slots;
      slots = new TreeMap<>();
      merge(finer);
    }
    gaveUp |= slots.size() > MOST_MINUTES;
  }

  private void merge(Map<Long, Slot> more) {
    more.forEach((second, slot) -> slots.merge(second - second % slotSeconds, slot, Slot::plus));
  }
}

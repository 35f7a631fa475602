package dev.kpart.internal.find;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.internal.find.FindReport.Found;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Keeps the newest of the records that it is given, as many as fit. Thread-safe. */
public final class NewestRecords {
  private static final int RECORD_OVERHEAD_BYTES = 256;
  private static final Comparator<Found> BY_TIME =
      comparingLong(Found::timestamp)
          .thenComparingInt(Found::partition)
          .thenComparingLong(Found::offset);

  private final int limit;
  private final PriorityQueue<Found> kept = new PriorityQueue<>(BY_TIME);
  private final SortedSet<Integer> partitions = new TreeSet<>();
  private long freeBytes;
  private long count;

  private @Nullable Found newestDropped;

  public NewestRecords(int limit, long memoryBytes) {

    this.limit = limit;
    this.freeBytes = memoryBytes;
  }

  public synchronized void add(Found record) {
    count++;

    partitions.add(record.partition());
    if (newestDropped != null && BY_TIME.compare(record, newestDropped) < 0) {
      return;
    }
    kept.add(record);
    freeBytes -= size(record);
    while (kept.size() > limit || (freeBytes < 0 && kept.size() > 1)) {
      Found oldest = kept.remove();
      freeBytes += size(oldest);
      newestDropped = oldest;
    }
  }

  /** Returns those kept, in time order. */
  public synchronized List<Found> list() {
    return kept.stream().sorted(BY_TIME).toList();
  }

  public int limit() {
    return limit;
  }

  /** Counts them all, kept or not. */
  public synchronized long count() {
    return count;
  }

  public synchronized List<Integer> partitions() {
    return List.copyOf(partitions);
  }

  private static long size(Found record) {
    long hexDigits = requireNonNullElse(record.valueHex(), "").length();
    for (FindReport.Header header : record.headers()) {
      hexDigits += RECORD_OVERHEAD_BYTES + requireNonNullElse(header.valueHex(), "").length();
    }
    return RECORD_OVERHEAD_BYTES
        + (record.key() == null ? 0 : record.key().length())
        + 2 * hexDigits;
  }
}

package dev.kpart.internal.find;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.FindReport.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Gathers the records found, from any thread. It counts them all and keeps the newest that fit. */
public final class History {
  private static final int RECORD_OVERHEAD_BYTES = 256;
  private static final Comparator<Found> BY_TIME =
      comparingLong(Found::timestamp)
          .thenComparingInt(Found::partition)
          .thenComparingLong(Found::offset);

  private record Place(Key key, Match match, int partition) {}

  private final SearchPlan plan;
  private final Map<Place, Long> counts = new HashMap<>();
  private final Map<Place, TimeReversal> reversals = new HashMap<>();
  private final PriorityQueue<Found> kept = new PriorityQueue<>(BY_TIME);
  private long freeBytes;
  private @Nullable Found newestDropped;

  public History(SearchPlan plan, long memoryBytes) {
    this.plan = plan;
    this.freeBytes = memoryBytes;
  }

  /** Takes each partition's records in offset order. */
  public synchronized void add(Found record, Match match) {
    // Windows are many, and all one spelling.
    Key spelling = match == Match.WINDOW ? plan.query().key() : record.key();
    Place place = new Place(spelling, match, record.partition());
    counts.merge(place, 1L, Long::sum);
    // Each window is a key of its own, with its own times.
    if (match != Match.WINDOW) {
      reversals
          .computeIfAbsent(place, unused -> new TimeReversal())
          .add(record.offset(), record.timestamp());
    }
    if (newestDropped != null && BY_TIME.compare(record, newestDropped) < 0) {
      return;
    }
    kept.add(record);
    freeBytes -= size(record);
    while (kept.size() > plan.query().limit() || (freeBytes < 0 && kept.size() > 1)) {
      Found oldest = kept.remove();
      freeBytes += size(oldest);
      newestDropped = oldest;
    }
  }

  public SearchPlan plan() {
    return plan;
  }

  /** Returns each distinct key among those found, on each partition. */
  public synchronized List<Spelling> spellings() {
    List<Spelling> spellings = new ArrayList<>();
    counts.forEach(
        (at, records) ->
            spellings.add(
                new Spelling(
                    at.key, at.match, plan.matcher().schemaId(at.key), at.partition, records)));
    spellings.sort(
        comparing(Spelling::match).thenComparing(Spelling::key).thenComparing(Spelling::partition));
    return List.copyOf(spellings);
  }

  /** Returns the newest records, as many as fit, in time order. */
  public synchronized List<Found> records() {
    return kept.stream().sorted(BY_TIME).toList();
  }

  /** Returns, for each spelling whose timestamps go back, the partition and how they do. */
  public synchronized List<Map.Entry<Integer, TimeReversal>> reversals() {
    return reversals.entrySet().stream()
        .filter(place -> place.getValue().records() > 0)
        .sorted(
            Map.Entry.comparingByKey(
                comparing(Place::match).thenComparing(Place::key).thenComparing(Place::partition)))
        .map(place -> Map.entry(place.getKey().partition(), place.getValue()))
        .toList();
  }

  private static long size(Found record) {
    long hexDigits = requireNonNullElse(record.valueHex(), "").length();
    for (FindReport.Header header : record.headers()) {
      hexDigits += RECORD_OVERHEAD_BYTES + requireNonNullElse(header.valueHex(), "").length();
    }
    return RECORD_OVERHEAD_BYTES + record.key().length() + 2 * hexDigits;
  }
}

package dev.kpart.internal.producers;

import dev.kpart.internal.records.RecordView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** When each producer wrote to a topic lately, by its records' timestamps. */
public final class WriteHistory {
  /** How far back a producer's pace is judged. */
  public static final long PAST_MILLIS = 600_000;

  /** A producer id that is seen for no longer than this is one run of a job. */
  private static final long ONE_RUN_MILLIS = 1_000;

  /** On a topic that is too busy to be read whole, fewer writes than this show no pace. */
  private static final int WRITES_THAT_SHOW_A_PACE = 20;

  private static final long UNKNOWN_PACE_MILLIS = 20_000;

  /**
   * One producer, or several that cannot be told apart.
   *
   * @param pause the longest time between its writes that has come more than once
   * @param measured false where the pause is only assumed
   */
  record Pace(long lastWrite, long pause, boolean measured) {}

  private record Span(long from, long to) {}

  private final Map<Long, NavigableSet<Long>> writes = new HashMap<>();
  private final Map<Long, Long> remembered = new HashMap<>();
  private final List<Span> unread = new ArrayList<>();

  /** Takes a record. All without a producer id count as one producer's. */
  public void wrote(long producerId, long time) {
    if (time >= 0) {
      writes.computeIfAbsent(producerId, unused -> new TreeSet<>()).add(time);
    }
  }

  /** Takes a producer's last write, as the brokers remember it. */
  public void remembered(long producerId, long time) {
    remembered.put(producerId, time);
  }

  /** Leaves these producers out, as ones that need not stop. */
  public void forget(Set<Long> producerIds) {
    writes.keySet().removeAll(producerIds);
    remembered.keySet().removeAll(producerIds);
  }

  /** Takes a time of which some records were left unread. It is nobody's pause. */
  public void unread(long from, long to) {
    unread.add(new Span(from, to));
  }

  List<Pace> paces() {
    List<Pace> paces = new ArrayList<>();
    // A job that is started again and again has a new id each time.
    NavigableSet<Long> runs = new TreeSet<>();
    writes.forEach(
        (id, times) -> {
          if (id != RecordView.NO_PRODUCER && times.last() - times.first() <= ONE_RUN_MILLIS) {
            runs.addAll(times);
          }
          boolean hasId = id != RecordView.NO_PRODUCER;
          long unseen = hasId ? remembered.getOrDefault(id, -1L) : lastUnread();
          paces.add(new Pace(Math.max(times.last(), unseen), usualPause(times, hasId), true));
        });
    if (!runs.isEmpty()) {
      paces.add(new Pace(runs.last(), usualPause(runs, false), true));
    }
    if (!unread.isEmpty()) {
      Map<Long, Long> known = new HashMap<>(remembered);
      if (writes.containsKey(RecordView.NO_PRODUCER)) {
        known.put(RecordView.NO_PRODUCER, lastUnread());
      }
      known.forEach(
          (id, last) -> {
            NavigableSet<Long> times = writes.get(id);
            if (times == null
                || (times.size() < WRITES_THAT_SHOW_A_PACE
                    && usualPause(times, true) <= ONE_RUN_MILLIS)) {
              paces.add(new Pace(last, UNKNOWN_PACE_MILLIS, false));
            }
          });
    }
    return paces;
  }

  /**
   * No broker remembers a producer without an id, so it may have written in whatever was not read.
   */
  private long lastUnread() {
    return unread.stream().mapToLong(Span::to).max().orElse(-1);
  }

  private long usualPause(NavigableSet<Long> times, boolean oneProducer) {
    List<Long> recent = List.copyOf(times.tailSet(times.last() - PAST_MILLIS));
    long[] pauses =
        IntStream.range(1, recent.size())
            .mapToObj(i -> new Span(recent.get(i - 1), recent.get(i)))
            .filter(
                gap -> unread.stream().noneMatch(span -> span.from < gap.to && gap.from < span.to))
            .mapToLong(gap -> gap.to - gap.from)
            .sorted()
            .toArray();
    // The very longest may be a restart, or the time between two unrelated producers.
    int usual = oneProducer && pauses.length == 1 ? 0 : pauses.length - 2;
    return usual < 0 ? 0 : pauses[usual];
  }
}

package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.audit.LoadFacts;
import dev.kpart.internal.check.Measured;
import dev.kpart.internal.check.Size;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.table.TopKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the keys that dominate a window of sampled records, with Misra and Gries's counters. */
final class HotKeyCounter {
  private static final int MOST_COUNTERS = 256;
  private static final int FEWEST_RECORDS = 100;
  private static final int FEWEST_OF_A_KEY = 20;
  private static final int MOST_KEPT = 8;

  private static final class Count {
    long records;
    int partition;
    final List<KeptRecord> sightings = new ArrayList<>(0);
  }

  private record Raised(Measured alarm, Recurrence recurrence) {}

  private final WatchSettings settings;
  private final SampledKeys sample;
  private final Map<Key, Count> counts = new HashMap<>();
  private final Map<Key, Raised> raised = new LinkedHashMap<>();
  private final Map<Key, Size> hotAtTheStart = new HashMap<>();
  private Set<Key> hotBefore = Set.of();
  private long records;

  HotKeyCounter(WatchSettings settings, SampledKeys sample) {
    this.settings = settings;
    this.sample = sample;
  }

  void add(RecordView record, int partitions, long now) {
    records++;
    Key key = requireNonNull(record.key());
    if (counts.size() >= Math.min(MOST_COUNTERS, 16 * partitions) && !counts.containsKey(key)) {
      counts.values().removeIf(count -> --count.records == 0);
      return;
    }
    Count count = counts.computeIfAbsent(key, unused -> new Count());
    count.records++;
    count.partition = record.partition;
    if (hotBefore.contains(key) && count.sightings.size() < MOST_KEPT) {
      count.sightings.add(KeptRecord.of(record, now));
    }
  }

  /** Takes the keys that are hot in the records so far as known. */
  void endLearning(int partitions) {
    hot(partitions)
        .forEach(
            key ->
                hotAtTheStart.put(
                    key,
                    new Size((double) requireNonNull(counts.get(key)).records / records, null)));
    counts.clear();
    records = 0;
  }

  /** Call when all partitions have been read up to one moment. A key must be hot twice running. */
  void endWindow(int partitions, long now) {
    if (records < FEWEST_RECORDS) {
      return;
    }
    Set<Key> hot = hot(partitions);
    for (Key key : hot) {
      Count count = requireNonNull(counts.get(key));
      double share = (double) count.records / records;
      // It takes half a partition's fair share to raise the alarm, and less to keep it raised.
      Size size = new Size(share, null);
      Size known = hotAtTheStart.get(key);
      boolean isNew = known == null || size.isFarWorseThan(known);
      if (hotBefore.contains(key)
          && isNew
          && 2 * share * partitions >= 1
          && !raised.containsKey(key)) {
        Finding finding =
            settings
                .words()
                .hotKey(
                    sample.shown(key),
                    share,
                    count.partition,
                    partitions,
                    Suspect.of(count.sightings, sample.latest()));
        raised.put(key, new Raised(new Measured(finding, null, size), settings.newRecurrence()));
      }
      Optional.ofNullable(raised.get(key)).ifPresent(alarm -> alarm.recurrence().seen(now));
    }
    hotBefore = hot;
    counts.clear();
    records = 0;
  }

  List<Measured> alarms(long readUpTo) {
    raised.values().removeIf(alarm -> !alarm.recurrence().holds(readUpTo));
    return raised.values().stream().map(Raised::alarm).toList();
  }

  private Set<Key> hot(int partitions) {
    return counts.entrySet().stream()
        .map(
            count ->
                new TopKeys.Top(
                    count.getKey(),
                    count.getValue().records,
                    count.getValue().partition,
                    count.getValue().records,
                    List.of(count.getValue().partition)))
        .filter(
            key ->
                key.records() >= FEWEST_OF_A_KEY
                    && LoadFacts.isHot(key, records, sample.distinctKeys(), records, partitions))
        .map(TopKeys.Top::key)
        .collect(Collectors.toSet());
  }
}

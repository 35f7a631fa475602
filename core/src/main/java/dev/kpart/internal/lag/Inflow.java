package dev.kpart.internal.lag;

import dev.kpart.internal.lag.LagReport.HotKey;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;

/** How much each partition of a group is sent, in any one unit. */
record Inflow(ObservedGroup group, ToDoubleFunction<ObservedPartition> measure) {
  /** A partition with this many times the usual load is busy. */
  private static final double BUSY = 1.5;

  private static final double LEAST_HOT_SHARE = 0.1;
  private static final int LEAST_HOT_RECORDS = 10;

  double of(ObservedPartition partition) {
    return measure.applyAsDouble(partition);
  }

  double of(ObservedMember member) {
    return member.partitions().stream().mapToDouble(measure).sum();
  }

  double total() {
    return group.partitions().stream().mapToDouble(measure).sum();
  }

  boolean isBusy(ObservedPartition partition) {
    return of(partition) > BUSY * usual(partition);
  }

  /**
   * Returns the keys that bring most of a busy partition's surplus, or the one that fills most of
   * any partition and is alone too much for its member.
   */
  List<HotKey> hotKeys(ObservedPartition p, Backlog.KeySample sample, double memberRate) {
    Backlog.KeyCounts counts = sample.all();
    List<HotKey> heavy =
        counts.byKey.entrySet().stream()
            .filter(
                key ->
                    key.getValue() >= Math.max(LEAST_HOT_RECORDS, LEAST_HOT_SHARE * counts.records))
            .map(Map.Entry::getKey)
            .map(
                key ->
                    new HotKey(
                        p.id.topic(),
                        p.id.partition(),
                        key,
                        counts.share(key),
                        sample.arriving().share(key) * p.inRate()))
            .sorted(
                Comparator.comparingDouble((HotKey key) -> -key.share()).thenComparing(HotKey::key))
            .toList();
    if (isBusy(p)
        && heavy.stream().mapToDouble(HotKey::share).sum() * of(p) >= (of(p) - usual(p)) / 2) {
      return heavy;
    }
    return heavy.stream().filter(key -> key.share() >= 0.5 && key.inRate() > memberRate).toList();
  }

  /** The load of the busiest member if the partitions were dealt out by weight, heaviest first. */
  double bestShare(int members) {
    PriorityQueue<Double> shares = new PriorityQueue<>(Collections.nCopies(members, 0.0));
    group.partitions().stream()
        .map(this::of)
        .sorted(Comparator.reverseOrder())
        .forEach(load -> shares.add(shares.remove() + load));
    return Collections.max(shares);
  }

  /** The median of the topic's other partitions; its own if there are none. */
  private double usual(ObservedPartition partition) {
    double[] others =
        group.all().stream()
            .filter(p -> p.id.topic().equals(partition.id.topic()) && !p.id.equals(partition.id))
            .mapToDouble(measure)
            .sorted()
            .toArray();
    return others.length == 0 ? of(partition) : others[(others.length - 1) / 2];
  }
}

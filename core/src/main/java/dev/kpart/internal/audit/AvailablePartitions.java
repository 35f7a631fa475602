package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.writers.Binomial;
import dev.kpart.internal.writers.KeyCount;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.Odds;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.WriterInference;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** For a while some partitions got nothing, and a producer hashed its keys over the others. */
record AvailablePartitions(
    Scheme scheme,
    List<Integer> down,
    boolean isOneOfThem,
    int partitions,
    long records,
    @Nullable Instant from,
    @Nullable Instant to)
    implements Fact {
  private static final double NEARLY_ALL = 0.95;

  static Optional<Fact> find(Shards shards, WriterInference writers) {
    int count = writers.leastPartitions();
    Hashed rule =
        writers.sure().stream()
            .filter(writer -> writer.partitions() == count)
            .map(Hashed::of)
            .findFirst()
            .orElse(null);
    boolean hasLowerCount =
        rule != null
            && writers.list().stream()
                .anyMatch(
                    writer -> writer.partitions() < count && Hashed.of(writer).hashesLike(rule));
    if (rule == null || count < 3 || (!hasLowerCount && writers.unexplainedKeys() == 0)) {
      return Optional.empty();
    }
    Misfits misfits = shards.summarize(() -> new Misfits(rule));
    List<KeyOnPartition> sample = misfits.sample.items();
    List<Integer> spared =
        IntStream.range(0, count).filter(p -> misfits.records.get(p) == 0).boxed().toList();
    boolean isOneOfThem = !fits(rule, spared, sample);
    List<Integer> down = isOneOfThem ? likeliest(rule, spared, sample) : spared;
    if (down.isEmpty() || writers.someSchemeFits(sample, count)) {
      return Optional.empty();
    }
    if (mayBeTheHighest(down, isOneOfThem, count)) {
      Set<Integer> highest = isOneOfThem ? Set.of(count - 1) : Set.copyOf(down);
      long from = misfits.span.from;
      long to = misfits.span.to;

      // Partitions that a growth added have nothing from before.
      if (!misfits.span.isKnown()
          || !hasRecord(shards, highest, KeyRows.NO_TIME, from)
          || hasRecord(shards, highest, from, to)
          || !hasRecord(shards, highest, to, Long.MAX_VALUE)) {
        return Optional.empty();
      }
    }
    return Optional.of(
        new AvailablePartitions(
            rule.scheme(),
            down,
            isOneOfThem,
            count,
            misfits.records.total(),
            misfits.span.start(),
            misfits.span.end()));
  }

  @Override
  public Finding finding() {
    int left = partitions - (isOneOfThem ? 1 : down.size());
    return AuditCode.AVAILABLE_PARTITIONS
        .error(
            "A producer hashed with %s over only %s of the %s partitions, leaving out %s, which misplaced %s%s. It does so while a partition has no leader.%s"
                .formatted(
                    scheme,
                    left,
                    partitions,
                    (isOneOfThem && down.size() > 1 ? "one of " : "") + Words.partitions(down, 8),
                    Words.count(records, "record"),
                    from == null || to == null
                        ? ""
                        : " from " + Words.time(from) + " to " + Words.time(to),
                    mayBeTheHighest(down, isOneOfThem, partitions)
                        ? " A job with a fixed count of "
                            + left
                            + " that ran alone then would look the same."
                        : ""),
            "Have it hash over all partitions, and wait for a leader: use partitionsForTopic and"
                + " not availablePartitionsForTopic in a Java partitioner, and reachable_only:"
                + " false in Beats.")
        .about(down.stream().map(String::valueOf).collect(Collectors.joining(",")));
  }

  private static boolean mayBeTheHighest(List<Integer> down, boolean isOneOfThem, int count) {
    return isOneOfThem ? down.contains(count - 1) : down.get(0) == count - down.size();
  }

  /** Returns the partitions whose absence alone explains the sample, as well as any does. */
  private static List<Integer> likeliest(
      Hashed rule, List<Integer> spared, List<KeyOnPartition> sample) {
    Hashed narrow = new Hashed(rule.scheme(), rule.partitions() - 1, rule.codec());
    int[] indexes = sample.stream().mapToInt(pair -> narrow.place(pair.key())).toArray();
    TreeMap<Long, List<Integer>> byFit =
        spared.stream()
            .collect(
                Collectors.groupingBy(
                    down ->
                        IntStream.range(0, indexes.length)
                            .filter(
                                i ->
                                    sample.get(i).partition()
                                        == indexes[i] + (indexes[i] < down ? 0 : 1))
                            .count(),
                    TreeMap::new,
                    Collectors.toList()));
    List<Integer> best = byFit.isEmpty() ? List.of() : byFit.lastEntry().getValue();
    return !best.isEmpty() && fits(rule, best.subList(0, 1), sample) ? best : List.of();
  }

  private static boolean fits(Hashed rule, List<Integer> down, List<KeyOnPartition> sample) {
    if (down.isEmpty() || down.size() >= rule.partitions() - 1) {
      return false;
    }
    Set<Integer> without = Set.copyOf(down);
    int[] available =
        IntStream.range(0, rule.partitions()).filter(p -> !without.contains(p)).toArray();
    Hashed narrow = new Hashed(rule.scheme(), available.length, rule.codec());
    long fitting =
        sample.stream()
            .filter(
                pair -> {
                  int index = narrow.place(pair.key());
                  return index >= 0 && available[index] == pair.partition();
                })
            .count();
    return fitting >= NEARLY_ALL * sample.size()
        && -Math.log(Binomial.tail(fitting, sample.size(), 1 / Math.max(1.5, available.length - 1)))
            > 2 * Odds.SURE;
  }

  /** Returns whether one of the partitions is known to have got a record between two times. */
  private static boolean hasRecord(
      Shards shards, Set<Integer> partitions, long after, long before) {
    KeyCount.Test written =
        key -> {
          for (int row = 0; row < key.size(); row++) {
            long first = key.firstTime(row);
            long last = key.lastTime(row);
            if (((first > after && first < before) || (last > after && last < before))
                && partitions.contains(key.partition(row))) {
              return true;
            }
          }
          return false;
        };
    return KeyCount.of(shards, written) > 0;
  }
}

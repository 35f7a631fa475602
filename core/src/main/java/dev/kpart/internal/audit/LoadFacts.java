package dev.kpart.internal.audit;

import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TopKeys;
import dev.kpart.internal.writers.Binomial;
import dev.kpart.internal.writers.TableTotals;
import dev.kpart.internal.writers.WriterInference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * What is uneven beyond luck about a topic's load. The audit and skew judge by these same rules.
 */
public final class LoadFacts {
  /** Below this multiple of a partition's fair share, skew is not worth acting on. */
  public static final double MATERIAL = 1.25;

  /** How often an even topic may be called skewed. */
  private static final double FALSE_ALARM = 1e-3;

  private static final int HOT_TIMES_AVERAGE = 3;

  /** With fewer keys, that none repeats is not remarkable. */
  private static final int FEWEST_UNREPEATED_KEYS = 10;

  private LoadFacts() {}

  /** Returns whether luck alone could put so many of the items in one place or another. */
  public static boolean isLuck(long fullest, long items, long places) {
    return places * Binomial.tail(fullest, items, 1.0 / places) >= FALSE_ALARM;
  }

  /** Returns whether luck alone could leave some partition without an item. */
  public static boolean mayLeaveEmpty(long items, int partitions) {
    return partitions * Math.pow(1 - 1.0 / partitions, (double) items) >= FALSE_ALARM;
  }

  /**
   * Returns whether a key alone is enough to skew its partition, and far outweighs the other keys.
   *
   * @param keyed the records of all keys
   */
  public static boolean isHot(
      TopKeys.Top key, long keyed, long keys, long records, int partitions) {
    long there = key.recordsThere();
    boolean outweighs =
        keys == 1
            ? there > key.records() / 2
            : (double) there * (keys - 1) >= (double) HOT_TIMES_AVERAGE * (keyed - key.records());
    // A key that is spread over all partitions skews none.
    double excess = there - (double) (key.records() - there) / Math.max(1, partitions - 1);
    return partitions > 1
        && outweighs
        && excess >= (MATERIAL - 1) * records / partitions
        && !isLuck(there, keyed, keys == 1 ? partitions : keys);
  }

  /** Returns the empty partitions, if so many keys would hardly leave one empty. */
  public static Optional<UnusedPartitions> unusedPartitions(
      IntToLongFunction records, int partitions, long keys) {
    List<Integer> unused =
        IntStream.range(0, partitions).filter(p -> records.applyAsLong(p) == 0).boxed().toList();
    int used = partitions - unused.size();
    // With few keys some partitions are empty by luck, but not all of the highest.
    boolean onlyTheFirst = !unused.isEmpty() && unused.get(0) == used;
    boolean byLuck =
        mayLeaveEmpty(keys, partitions)
            && !(onlyTheFirst
                && Math.pow((double) used / partitions, (double) keys) < FALSE_ALARM / partitions);
    return unused.isEmpty() || byLuck
        ? Optional.empty()
        : Optional.of(new UnusedPartitions(unused, partitions, onlyTheFirst && used > 1));
  }

  static List<Fact> of(WriterInference writers, List<Fact> known, KeyDisplay display) {
    TableTotals totals = writers.totals;
    long records = totals.records.total();
    int partitions = writers.leastPartitions();
    List<Fact> facts = new ArrayList<>();
    List<TopKeys.Top> hot =
        totals.busiest.items().stream()
            .filter(key -> isHot(key, records - totals.nullKeys, totals.keys, records, partitions))
            .toList();
    if (!hot.isEmpty()) {
      facts.add(new HotKeys(hot, records, partitions, display));
    }
    PlaceholderKeys.find(totals).ifPresent(facts::add);
    if (totals.nullKeys > 0) {
      facts.add(new NullKeys(totals.nullKeys, records));
    }
    // A varying field or a second spelling says more about why.
    boolean repeatsInOtherBytes =
        known.stream()
            .anyMatch(fact -> fact instanceof LookalikeKeys || fact instanceof VaryingKeyFields);
    if (totals.repeatedKeys == 0 && !repeatsInOtherBytes && totals.keys >= FEWEST_UNREPEATED_KEYS) {
      boolean compacted = Boolean.TRUE.equals(writers.source.compacted());
      boolean hasGaps =
          totals.offsets.partitions().anyMatch(p -> totals.offsets.end(p) > totals.records.get(p));
      facts.add(new KeysNeverRepeat(totals.keys, compacted, compacted && hasGaps));
    }
    // These two say themselves which partitions are in use.
    boolean told =
        known.stream()
            .anyMatch(
                fact ->
                    fact instanceof LowerCount
                        || (fact instanceof PinnedKeys pinned && pinned.alone()));
    // Keys with one hashed part are placed as one, and a dump may hold a single partition.
    boolean few =
        writers.list().stream().anyMatch(writer -> writer.keyLayout() != null)
            || (writers.source.kind() == Source.Kind.FILE
                && totals.offsets.partitions().count() == 1);
    if (!told && !few && writers.partitions() != null) {
      unusedPartitions(totals.records::get, partitions, totals.keys).ifPresent(facts::add);
    }
    return facts;
  }
}

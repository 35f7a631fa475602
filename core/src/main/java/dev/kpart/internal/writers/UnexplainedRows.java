package dev.kpart.internal.writers;

import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.Tally;
import java.io.Serializable;
import java.util.stream.IntStream;

/** The rows that no rule explains, and whether their keys stay put or wander. */
public final class UnexplainedRows implements Serializable {
  private static final int ENOUGH_REPEATED_KEYS = 20;

  /** Three growths leave a key in at most so many partitions. */
  private static final int MOST_LAYOUTS = 4;

  /** What the unexplained rows show. */
  public enum Pattern {
    KEYS_IGNORED,
    CONSISTENT,
    UNKNOWN
  }

  public final Smallest<KeyOnPartition> sample = KeyOnPartition.newSample();
  final Tally recordsByPartition = new Tally();
  final TimeSpan span = new TimeSpan();
  final Pauses pauses = new Pauses();
  public long pairs;
  public long keys;
  public long splitKeys;

  /** Keys with several records, all of them in one unexplained row. */
  private long steady;

  /** Of those, the ones with other records in between: one sticky batch cannot account for them. */
  private long steadyOverTime;

  /** Keys with two or more unexplained rows. */
  public long scattered;

  /** Keys with many records in exactly two rows, as two consistent writers leave them. */
  private long confined;

  private long inThreeOrMore;
  private int widest;

  /** Where the scattered keys were first seen; without times, the lowest of their partitions. */
  private final Tally firstPartitions = new Tally();

  private int keyRows;
  private int keyFirstRow;
  private long keyRecords;
  private boolean keyHasGaps;

  void addRow(KeyRows key, int row) {
    keyFirstRow =
        keyRows == 0 || key.firstTime(row) < key.firstTime(keyFirstRow) ? row : keyFirstRow;
    keyRows++;
    keyRecords += key.records(row);
    keyHasGaps |= key.lastOffset(row) - key.firstOffset(row) >= key.records(row);
    recordsByPartition.add(key.partition(row), key.records(row));
    span.add(key, row);
    pauses.add(key, row);
    KeyOnPartition.offer(sample, key, row);
  }

  /** Closes the key whose unexplained rows, if any, were just added. */
  void endKey(KeyRows key) {
    if (keyRows == 0) {
      return;
    }
    pairs += keyRows;
    keys++;
    splitKeys += key.size() > 1 ? 1 : 0;
    if (keyRows == 1 && keyRecords > 1) {
      steady++;
      steadyOverTime += keyHasGaps ? 1 : 0;
    } else if (keyRows > 1 && key.length() > 0) {
      scattered++;
      firstPartitions.add(key.partition(keyFirstRow), 1);
      confined += keyRows == 2 && keyRecords >= 6 ? 1 : 0;
      inThreeOrMore += keyRows > 2 ? 1 : 0;
      widest = Math.max(widest, keyRows);
    }
    keyRows = 0;
    keyRecords = 0;
    keyHasGaps = false;
  }

  void merge(UnexplainedRows other) {
    sample.merge(other.sample);
    recordsByPartition.addAll(other.recordsByPartition);
    span.merge(other.span);
    pauses.merge(other.pauses);
    firstPartitions.addAll(other.firstPartitions);
    pairs += other.pairs;
    keys += other.keys;
    splitKeys += other.splitKeys;
    steady += other.steady;
    steadyOverTime += other.steadyOverTime;
    scattered += other.scattered;
    confined += other.confined;
    inThreeOrMore += other.inThreeOrMore;
    widest = Math.max(widest, other.widest);
  }

  Pattern pattern(Source source) {
    long[] loads = sortedLoads();
    if (wanders(loads.length) || (steady + scattered == 0 && isDealtRound(loads, source))) {
      return Pattern.KEYS_IGNORED;
    }
    boolean staysPut =
        scattered == 0 ? steady >= ENOUGH_REPEATED_KEYS : steadyOverTime >= 50 * scattered;
    return staysPut && loads.length > 1 ? Pattern.CONSISTENT : Pattern.UNKNOWN;
  }

  /** Whether the partitions got as equal shares as round-robin gives them. */
  public boolean isDealtEvenly() {
    long[] loads = sortedLoads();
    return loads[loads.length - 1] - loads[0] <= 1;
  }

  private long[] sortedLoads() {
    return IntStream.range(0, recordsByPartition.size())
        .mapToLong(recordsByPartition::get)
        .filter(n -> n > 0)
        .sorted()
        .toArray();
  }

  /** Whether keys are in so few partitions that a steady rule and some growths could explain it. */
  public boolean mayBeUntimedGrowths() {
    return scattered > 0 && !span.isKnown() && widest <= MOST_LAYOUTS;
  }

  /** Whether two steady rules could have left the keys where they are. */
  public boolean mayBeTwoRules() {
    return widest == 2;
  }

  /** With few pairs, split keys may as well come from hashes that there is too little to name. */
  private boolean wanders(int partitionsUsed) {
    if (3 * scattered < steadyOverTime || movedWithGrowth()) {
      return false;
    }
    if (widest >= 5 || (inThreeOrMore >= 3 && pairs >= 30)) {
      return true;
    }
    if (partitionsUsed <= 2) {
      return scattered >= 3 && pairs >= 300;
    }
    return scattered >= 3
        && pairs >= 100
        && (2 * confined <= scattered || 10 * scattered <= steady);
  }

  /** A growth moves keys under any hash: most began on the lowest partitions, none on the last. */
  private boolean movedWithGrowth() {
    int before = firstPartitions.size();
    long onLowest =
        IntStream.range(0, before)
            .mapToLong(firstPartitions::get)
            .takeWhile(keys -> keys > 0)
            .sum();
    // The lower of two partitions is never the last, whatever placed them.
    int unused = span.isKnown() ? 1 : 2;
    return widest <= (span.isKnown() ? MOST_LAYOUTS : 2)
        && before + unused <= recordsByPartition.size()
        && 2 * onLowest > scattered;
  }

  /** No hash spreads a thousand unique keys to within one record; round-robin always does. */
  private static boolean isDealtRound(long[] sortedLoads, Source source) {
    int used = sortedLoads.length;
    if (used < 2 || sortedLoads[used - 1] - sortedLoads[0] > 1) {
      return false;
    }
    if (source.partial() != null
        || (source.kind() == Source.Kind.FILE && sortedLoads[used - 1] == sortedLoads[0])) {
      // A sample, like some dumps, holds just the last so many records of each partition.

      return false;
    }
    // Each further partition lands that close to its mean with about this chance.
    double chanceEach = 2 / Math.sqrt(2 * Math.PI * sortedLoads[0]);
    return sortedLoads[0] >= 5 && -(used - 1.0) * Math.log(chanceEach) > Odds.SURE;
  }
}

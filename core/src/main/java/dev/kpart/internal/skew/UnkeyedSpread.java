package dev.kpart.internal.skew;

import dev.kpart.internal.audit.LoadFacts;
import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/**
 * How the records without a key lie, which tells what placed them. A sticky producer fills one
 * batch and moves on, so its skew fades. The other kinds last.
 *
 * @param used the partitions that hold any
 * @param busiestBytes about how much the fullest of them holds
 * @param beyondBatches whether it holds more than batches dealt at random would give it
 */
public record UnkeyedSpread(
    Kind kind, List<Integer> used, long busiestBytes, boolean beyondBatches) {
  public enum Kind {
    /** Every second partition has an equal share, and the others a smaller one or none. */
    EVERY_SECOND,
    ONE_PARTITION,
    /** Some partitions are written side by side throughout, and the others never. */
    KEPT_PARTITIONS,
    /** All are in use, or nothing shows when, but batches do not explain the busiest. */
    FAVOURED,
    STICKY,
    UNCLEAR
  }

  /** Twice the default batch.size, since a batch is counted after compression. */
  private static final long BATCH_BYTES = 2 * 16_384;

  /** The default max.request.size, which a batch cannot exceed. */
  private static final long LARGEST_BATCH_BYTES = 1 << 20;

  private static final int RECORD_OVERHEAD_BYTES = 7;
  private static final int FEWEST_ROUNDS = 5;

  /** One partition's records without a key. */
  record Run(int partition, long records, long bytes, long from, long to) implements Serializable {
    static List<Run> of(KeyRows rows) {
      return IntStream.range(0, rows.size())
          .mapToObj(
              row ->
                  new Run(
                      rows.partition(row),
                      rows.records(row),
                      rows.bytes(row) + RECORD_OVERHEAD_BYTES * rows.records(row),
                      rows.firstTime(row),
                      rows.lastTime(row)))
          .toList();
    }
  }

  /** Takes at least one run. */
  static UnkeyedSpread of(List<Run> runs, int partitions, boolean hasSizes) {
    long busiest = runs.stream().mapToLong(Run::bytes).max().orElseThrow();
    long batches = runs.stream().mapToLong(Run::bytes).sum() / BATCH_BYTES;
    boolean beyond = !LoadFacts.isLuck(busiest / BATCH_BYTES, batches, partitions);
    long from = runs.stream().mapToLong(Run::from).min().orElseThrow();
    long span = runs.stream().mapToLong(Run::to).max().orElseThrow() - from;
    boolean timed = from != KeyRows.NO_TIME && span > 0;
    boolean sideBySide =
        timed && runs.stream().allMatch(run -> 3 * (run.to() - run.from()) >= 2 * span);
    boolean inTurn = timed && runs.stream().mapToLong(run -> run.to() - run.from()).sum() <= span;
    Kind kind;
    if (runs.size() == 1) {
      kind = Kind.ONE_PARTITION;
    } else if (inTurn && busiest <= LARGEST_BATCH_BYTES) {
      kind = Kind.STICKY;
    } else if (alternates(runs, partitions) && (timed ? sideBySide : partitions > 4)) {
      kind = Kind.EVERY_SECOND;
    } else if (runs.size() < partitions
        && (sideBySide || !LoadFacts.mayLeaveEmpty(batches, partitions))) {
      kind = Kind.KEPT_PARTITIONS;
      beyond |= !LoadFacts.mayLeaveEmpty(batches, partitions);
    } else if (beyond) {
      kind = Kind.FAVOURED;
    } else {
      // A partition that holds less than a batch and is written throughout was never left.
      kind =
          timed && hasSizes && (!sideBySide || busiest > BATCH_BYTES) ? Kind.STICKY : Kind.UNCLEAR;
    }
    return new UnkeyedSpread(
        kind, runs.stream().map(Run::partition).sorted().toList(), busiest, beyond);
  }

  /** A counter that moves twice reaches just the odd or just the even ones of an even count. */
  private static boolean alternates(List<Run> runs, int partitions) {
    long[] records = new long[partitions];
    runs.forEach(run -> records[run.partition()] = run.records());
    LongSummaryStatistics even = everySecond(records, 0);
    LongSummaryStatistics odd = everySecond(records, 1);
    return partitions >= 4
        && partitions % 2 == 0
        && isLevel(even)
        && isLevel(odd)
        && Math.max(even.getMin(), odd.getMin())
            >= Math.max(FEWEST_ROUNDS, LoadFacts.MATERIAL * Math.min(even.getMax(), odd.getMax()));
  }

  private static LongSummaryStatistics everySecond(long[] records, int first) {
    return IntStream.iterate(first, p -> p < records.length, p -> p + 2)
        .mapToLong(p -> records[p])
        .summaryStatistics();
  }

  /** Each producer that starts or stops leaves its last round unfinished. */
  private static boolean isLevel(LongSummaryStatistics counts) {
    return counts.getMax() - counts.getMin() <= Math.max(2, counts.getAverage() / 10);
  }
}

package dev.kpart.internal.check;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.Grown;
import dev.kpart.internal.audit.HotKeys;
import dev.kpart.internal.audit.LoadFacts;
import dev.kpart.internal.audit.LowerCount;
import dev.kpart.internal.audit.PinnedKeys;
import dev.kpart.internal.audit.PlaceholderKeys;
import dev.kpart.internal.table.OffsetSpans;
import dev.kpart.internal.writers.TableTotals;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One partition has so many of the offsets that its topic retains. */
public record CrowdedPartition(int partition, long offsets, long allOffsets, int partitions) {
  private static final int FEWEST_OFFSETS = 100;
  private static final int TIMES_THE_OTHERS = 3;

  /** Clients send up to about this much without a key to one partition before they move on. */
  private static final int STICKY_BYTES = 1_000_000;

  private static final int STICKY_RECORDS = 10_000;

  /**
   * Judges by offsets, so that reading the two ends of each partition is enough. Returns null also
   * if the audit has named a cause.
   */
  static @Nullable CrowdedPartition of(AuditFacts audit) {
    int partitions = requireNonNullElse(audit.writers.partitions(), 1);
    OffsetSpans spans = audit.writers.totals.offsets;
    long[] sizes = new long[partitions];
    spans.partitions().forEach(p -> sizes[p] = spans.end(p) - spans.start(p));
    long all = Arrays.stream(sizes).sum();
    int busiest =
        IntStream.range(0, partitions).reduce((a, b) -> sizes[b] > sizes[a] ? b : a).orElseThrow();
    long most = sizes[busiest];
    int[] large = IntStream.range(0, partitions).filter(p -> 2 * sizes[p] >= most).toArray();
    // After a growth the first partitions have all the history.
    boolean mayHaveGrown = large.length > 1 && large[large.length - 1] == large.length - 1;
    boolean isTold =
        audit.has(
            HotKeys.class, PlaceholderKeys.class, PinnedKeys.class, LowerCount.class, Grown.class);
    TableTotals totals = audit.writers.totals;
    long records = Math.max(1, totals.records.total());
    long run =
        2 * totals.nullKeys < records
            ? 1
            : Math.max(
                1,
                Math.min(
                    STICKY_RECORDS, STICKY_BYTES * records / Math.max(1, totals.bytes.total())));
    boolean isCrowded =
        partitions > 1
            && all >= FEWEST_OFFSETS
            && (double) most * (partitions - 1) >= (double) TIMES_THE_OTHERS * (all - most)
            && !LoadFacts.isLuck(most / run, all / run, partitions);
    return isCrowded && !mayHaveGrown && !isTold
        ? new CrowdedPartition(busiest, most, all, partitions)
        : null;
  }

  Finding finding() {
    return CheckCode.SKEWED
        .warning(
            "p%s has %s of the topic's %s; a partition's fair share is %s."
                .formatted(
                    partition,
                    offsets == allOffsets ? "all" : Words.percent((double) offsets / allOffsets),
                    Words.count(allOffsets, "offset"),
                    Words.finePercent(1.0 / partitions)),
            null)
        .about(partition);
  }
}

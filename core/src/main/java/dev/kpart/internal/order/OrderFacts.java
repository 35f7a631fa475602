package dev.kpart.internal.order;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.audit.OrderCheck;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.TableTotals;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the order of a topic's records.
 *
 * @param field the one that was named; null for timestamps
 * @param counts of every key, or for timestamps of some
 * @param mayHaveHoles whether records can be absent from the source without having been lost
 * @param isExact false if there may be more records out of order than are counted
 */
public record OrderFacts(
    @Nullable RecordField field,
    long outOfOrderRecords,
    long outOfOrderKeys,
    OrderCounts counts,
    boolean mayHaveHoles,
    boolean isExact,
    boolean isFromDump) {
  /** Takes the counts of all records by a field. */
  public static OrderFacts of(
      RecordField field, OrderCounts counts, Source source, TableTotals totals) {
    // A dump does not say whether its topic is compacted, but its offsets do.
    boolean lacksOffsets =
        source.compacted() == null
            && source.has(Source.Column.OFFSET)
            && totals
                .offsets
                .partitions()
                .anyMatch(
                    p -> totals.offsets.end(p) - totals.offsets.start(p) > totals.records.get(p));
    return of(field, counts, source, lacksOffsets);
  }

  /** The same, where {@code isPart} says that some of a key's records may not have been counted. */
  public static OrderFacts of(
      @Nullable RecordField field, OrderCounts counts, Source source, boolean isPart) {
    return new OrderFacts(
        field,
        counts.outOfOrderRecords,
        counts.outOfOrderKeys,
        counts,
        isPart || Boolean.TRUE.equals(source.compacted()) || source.partial() != null,
        true,
        source.kind() != Source.Kind.TOPIC);
  }

  /**
   * Checks the timestamps, which the table has followed. Only keys with a break are read again.
   *
   * @param again counts the records that pass a filter, and gives null if they cannot be read
   * @return null if the source has no timestamps
   */
  public static @Nullable OrderFacts ofTimestamps(
      Shards table, TableTotals totals, Function<LateKeys.Filter, @Nullable OrderCounts> again) {
    if (!table.source().has(Source.Column.TIME)
        || !table.source().showsPlacement()
        || !totals.span.isKnown()) {
      return null;
    }
    LateKeys late = totals.mayHaveLateRecords ? table.summarize(LateKeys::new) : new LateKeys();
    OrderCounts counts = late.keys + late.unsureKeys == 0 ? null : again.apply(late.filter());
    boolean recounted = counts != null && late.unsureKeys > 0;
    OrderCounts known = requireNonNullElse(counts, new OrderCounts());
    return new OrderFacts(
        null,
        recounted ? known.outOfOrderRecords : late.records,
        recounted ? known.outOfOrderKeys : late.keys,
        known,
        true,
        recounted || late.unsureKeys == 0,
        table.source().kind() != Source.Kind.TOPIC);
  }

  public String label() {
    return field == null ? SequenceField.TIMESTAMP : field.label();
  }

  /** Returns null if nothing is wrong. */
  OrderCheck.@Nullable Cause cause() {
    return outOfOrderRecords + counts.repeatedRecords == 0
        ? null
        : requireNonNullElse(counts.cause(field == null), OrderCheck.Cause.CANNOT_TELL);
  }

  /** Returns null if it cannot be told. */
  @Nullable Long missing() {
    return field == null || !counts.countsByOne() || (mayHaveHoles && counts.missing > 0)
        ? null
        : Long.valueOf(counts.missing);
  }
}

package dev.kpart.internal.origins;

import dev.kpart.Key;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.report.Block;
import dev.kpart.internal.writers.Rule;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topic's keyed records by partition and time, in cells.
 *
 * @param lanes the rows of cells; each is one partition, or several neighbours on a wide topic
 * @param byWriter one series for each rule, and then the two that have none
 * @param byOrigin the origins with most misplaced records first; empty if there is only one
 * @param path the cells in which one key has a record, in order of time
 */
public record Timeline(
    Instant from,
    Instant to,
    int partitions,
    int lanes,
    List<Series> byWriter,
    List<Series> byOrigin,
    @Nullable Key key,
    List<Integer> path)
    implements Block.Chart {
  public static final int COLUMNS = 72;

  private static final int MOST_LANES = 48;

  /** Returns one with no record yet, between these times in milliseconds. */
  public static Timeline empty(long from, long to, int partitions) {
    return new Timeline(
        Instant.ofEpochMilli(from),
        Instant.ofEpochMilli(to),
        partitions,
        Math.min(MOST_LANES, partitions),
        List.of(),
        List.of(),
        null,
        List.of());
  }

  /** Returns the same, with one key's path through these cells. */
  public Timeline following(List<Integer> cells) {
    return new Timeline(from, to, partitions, lanes, byWriter, byOrigin, key, cells);
  }

  /** A time outside the picture falls in its first or last column. */
  public int cell(int partition, long time) {
    double share =
        (double) (time - from.toEpochMilli())
            / Math.max(1, to.toEpochMilli() - from.toEpochMilli());
    return (int) ((long) partition * lanes / partitions) * COLUMNS
        + (int) Math.max(0, Math.min(COLUMNS - 1, share * COLUMNS));
  }

  /** What a series stands for. */
  public sealed interface Label {}

  /** The records that only this rule explains. */
  public record OfRule(Rule rule) implements Label {}

  /** The records of one producer, or with one value of a field. */
  public record OfOrigin(OriginId id, @Nullable RecordField field) implements Label {}

  public enum Rest implements Label {
    UNEXPLAINED,
    PLACED_ALIKE,
    OTHER_ORIGINS
  }

  /**
   * Has the records of each cell, at {@code lane * COLUMNS + column}.
   *
   * @param misplaces whether any of them is not where the expected partitioner puts its key
   */
  public record Series(Label label, boolean misplaces, List<Long> cells) {}
}

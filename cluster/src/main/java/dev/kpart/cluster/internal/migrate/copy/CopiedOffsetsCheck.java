package dev.kpart.cluster.internal.migrate.copy;

import dev.kpart.cluster.internal.migrate.plan.SurveyedOffsets;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.spill.PartitionSpools;
import org.jspecify.annotations.Nullable;

/**
 * Holds the copy's read of the source to the survey's, offset by offset. The checksums are taken
 * while copying, so they cannot show a record that the copy never got.
 */
public final class CopiedOffsetsCheck implements AutoCloseable {
  private final String topic;
  private final long[] due;
  private final long[] ends;
  private final long[] limits;
  private final PartitionSpools<SurveyedOffsets.Gap> gaps;
  private final SurveyedOffsets.@Nullable Gap[] nextGaps;

  /**
   * Expects a record at every offset up to the ends but for the gaps, and none from there up to the
   * limits. Past those, anything goes.
   */
  public CopiedOffsetsCheck(
      String topic,
      long[] from,
      long[] ends,
      long[] limits,
      PartitionSpools<SurveyedOffsets.Gap> gaps) {
    this.topic = topic;
    this.due = from.clone();
    this.ends = ends;
    this.limits = limits;
    this.gaps = gaps;
    this.nextGaps = new SurveyedOffsets.Gap[from.length];
    for (int partition = 0; partition < from.length; partition++) {
      nextGaps[partition] = gaps.next(partition);
    }
  }

  /** Takes the next record that is copied from this partition. */
  public void requireNext(int partition, long offset) {
    if (offset >= limits[partition]) {
      return;
    }
    long expected = expected(partition);
    if (offset != expected) {
      throw disagreement(partition, Math.min(offset, expected));
    }
    due[partition]++;
  }

  /** Checks that every record below these offsets has been copied. */
  public void requireAllBelow(long[] next) {
    for (int partition = 0; partition < next.length; partition++) {
      if (expected(partition) < next[partition]) {
        throw disagreement(partition, due[partition]);
      }
    }
  }

  @Override
  public void close() {
    gaps.close();
  }

  private long expected(int partition) {
    SurveyedOffsets.Gap gap = nextGaps[partition];
    if (gap != null && gap.from() == due[partition]) {
      due[partition] = gap.to();
      nextGaps[partition] = gaps.next(partition);
    }
    return due[partition] < ends[partition] ? due[partition] : Long.MAX_VALUE;
  }

  private IncompleteException disagreement(int partition, long offset) {
    return new IncompleteException(
        ("Of two reads, only one found a record at offset %s of %s-%s, so the copy stopped short of"
                + " it. Find out what changed the topic; the same command goes on with what it"
                + " holds now.")
            .formatted(offset, topic, partition));
  }
}

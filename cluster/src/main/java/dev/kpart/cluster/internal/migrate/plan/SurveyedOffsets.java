package dev.kpart.cluster.internal.migrate.plan;

import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.copy.CopiedOffsetsCheck;
import dev.kpart.internal.spill.Codec;
import dev.kpart.internal.spill.PartitionSpools;
import dev.kpart.internal.spill.Sorter;
import dev.kpart.internal.spill.SpillDirectory;
import java.nio.ByteBuffer;
import java.util.Comparator;

/**
 * The offsets at which the survey found a record, for a {@link CopiedOffsetsCheck}. Only the gaps
 * between them are kept, so a topic without transactions costs nothing.
 */
public final class SurveyedOffsets {
  /** Offsets of markers or aborted records. */
  public record Gap(int partition, long from, long to) {}

  private static final Codec<Gap> CODEC =
      new Codec<>() {
        @Override
        public int size(Gap item) {
          return Integer.BYTES + 2 * Long.BYTES;
        }

        @Override
        public void write(Gap item, ByteBuffer to) {
          to.putInt(item.partition).putLong(item.from).putLong(item.to);
        }

        @Override
        public Gap read(ByteBuffer from) {
          return new Gap(from.getInt(), from.getLong(), from.getLong());
        }
      };

  private final Sorter<Gap> gaps;
  private final long[] from;
  private final long[] limits;
  private long[] ends;

  /** Covers the offsets from the first up to the second. */
  public SurveyedOffsets(SpillDirectory spillDirectory, long[] from, long[] limits) {
    this.gaps =
        new Sorter<>(
            spillDirectory,
            CODEC,
            Comparator.comparingInt(Gap::partition).thenComparingLong(Gap::from));
    this.from = from;
    this.limits = limits;
    this.ends = from;
  }

  /** Takes one thread's records, each partition's in order. */
  public final class Recorder implements AutoCloseable {
    private final long[] next = from.clone();

    public void add(int partition, long offset) {
      if (offset >= limits[partition]) {
        return;
      }
      if (offset > next[partition]) {
        gaps.add(new Gap(partition, next[partition], offset));
      }
      next[partition] = offset + 1;
    }

    @Override
    public void close() {
      synchronized (SurveyedOffsets.this) {
        ends = Offsets.max(ends, next);
      }
    }
  }

  /** Call once, after every recorder is closed. */
  public CopiedOffsetsCheck check(String topic) {
    return new CopiedOffsetsCheck(
        topic, from, ends, limits, PartitionSpools.of(gaps, Gap::partition));
  }
}

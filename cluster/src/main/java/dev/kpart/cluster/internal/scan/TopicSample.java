package dev.kpart.cluster.internal.scan;

import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.records.Stretches;
import dev.kpart.internal.report.ReadNotes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A topic's records within an allowance of bytes: all of them, or else {@link Stretches} of each
 * partition. Partitions get their shares by size, so that a busy key keeps its weight.
 */
final class TopicSample implements RecordSource {
  private static final int LEAST_FETCH_BYTES = 16 << 10;
  private static final int MOST_FETCH_BYTES = 1 << 20;

  /** The fetch that is under way when a stretch ends is wasted, so it should be a small part. */
  private static final int FETCHES_OF_A_STRETCH = 4;

  private final Supplier<RangeReader> readers;
  private final TopicInfo topic;
  private final Extent whole;
  private final long allowance;
  private final long recordBytes;
  private boolean leftSomeOut;

  TopicSample(
      Supplier<RangeReader> readers,
      TopicInfo topic,
      Extent whole,
      long allowance,
      long recordBytes) {
    this.readers = readers;
    this.topic = topic;
    this.whole = whole;
    this.allowance = allowance;
    this.recordBytes = recordBytes;
  }

  @Override
  public void read(Supplier<? extends RecordVisitor> visitors) {
    List<OffsetRange> ranges = whole.ranges();
    long[] shares = OffsetRange.shares(ranges, allowance);
    Stretches[] plans = new Stretches[shares.length];
    Arrays.setAll(
        plans,
        p ->
            new Stretches(
                ranges.get(p).from(),
                ranges.get(p).to(),
                shares[p],
                recordBytes,
                (p + 0.5) / shares.length));
    double length = Stream.of(plans).mapToLong(Stretches::length).average().orElse(0);
    readers
        .get()
        .partitionFetchBytes(
            (int)
                Math.max(
                    LEAST_FETCH_BYTES, Math.min(MOST_FETCH_BYTES, length / FETCHES_OF_A_STRETCH)))
        .scan(topic, ranges, () -> limited(plans, visitors.get()));
    leftSomeOut |= Stream.of(plans).anyMatch(Stretches::leftSomeOut);
  }

  /** Describes what was read. */
  Extent extent() {
    return leftSomeOut
        ? new Extent(
            whole.ranges(),
            ReadNotes.partial("stretches spread over each partition", whole.ends()),
            whole.ends())
        : whole;
  }

  boolean leftSomeOut() {
    return leftSomeOut;
  }

  private static RecordVisitor limited(Stretches[] plans, RecordVisitor visitor) {
    return new RecordVisitor() {
      @Override
      public void accept(RecordView record) {
        if (plans[record.partition].take(record)) {
          visitor.accept(record);
        }
      }

      @Override
      public long wantedFrom(int partition) {
        return plans[partition].wantedFrom();
      }

      @Override
      public void close() {
        visitor.close();
      }
    };
  }
}

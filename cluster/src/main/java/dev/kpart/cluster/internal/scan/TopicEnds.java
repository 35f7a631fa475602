package dev.kpart.cluster.internal.scan;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.report.ReadNotes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The oldest and the newest records of a topic, at a cost that follows its partition count. The
 * newest show who writes now, and the oldest whether that has changed. Partitions get their shares
 * by size, so that a busy key keeps its weight.
 */
final class TopicEnds implements RecordSource {
  private static final int OLDEST_FOR_A_PARTITION = 200;
  private static final int NEWEST_FOR_A_PARTITION = 800;

  /** A topic with fewer partitions is read as if it had so many. */
  private static final int FEWEST_PARTITIONS = 10;

  /** Of records that are larger than this on average, fewer are read. */
  private static final int RECORD_BYTES = 1_000;

  /** The newest records may be this much larger than the oldest led one to expect. */
  private static final int LEEWAY = 4;

  private static final int FEWEST_NEWEST = 4;
  private static final int OLDEST_FETCH_BYTES = 64 << 10;
  private static final int NEWEST_FETCH_BYTES = 1 << 20;

  private final Supplier<RangeReader> readers;
  private final TopicInfo topic;
  private final Extent whole;
  private boolean leftSomeOut;

  TopicEnds(Supplier<RangeReader> readers, TopicInfo topic, Extent whole) {
    this.readers = readers;
    this.topic = topic;
    this.whole = whole;
  }

  @Override
  public void read(Supplier<? extends RecordVisitor> visitors) {
    List<OffsetRange> ranges = whole.ranges();
    int partitions = Math.max(FEWEST_PARTITIONS, ranges.size());
    // By records and not by offsets, of which compaction leaves the oldest mostly empty.
    Allowance oldest =
        new Allowance(OffsetRange.shares(ranges, (long) OLDEST_FOR_A_PARTITION * partitions), 1);
    readers
        .get()
        .partitionFetchBytes(OLDEST_FETCH_BYTES)
        .scan(topic, ranges, () -> oldest.limit(visitors.get()));

    long[] shares = OffsetRange.shares(ranges, (long) NEWEST_FOR_A_PARTITION * partitions);
    List<OffsetRange> newest = new ArrayList<>();
    for (OffsetRange range : ranges) {
      int p = range.partition().partition();
      if (oldest.isSpent(p)) {
        OffsetRange rest = new OffsetRange(range.partition(), oldest.next[p], range.to());
        long affordable =
            shares[p] * RECORD_BYTES / Math.max(RECORD_BYTES, oldest.bytes[p] / oldest.records[p]);
        OffsetRange part = rest.newest(Math.max(FEWEST_NEWEST, affordable));
        leftSomeOut |= part.from() > rest.from();
        newest.add(part);
      }
    }
    Allowance guard = new Allowance(shares, LEEWAY);
    readers
        .get()
        .partitionFetchBytes(NEWEST_FETCH_BYTES)
        .scan(topic, newest, () -> guard.limit(visitors.get()));
    for (OffsetRange range : newest) {
      int p = range.partition().partition();
      leftSomeOut |= guard.isSpent(p) && guard.next[p] < range.to();
    }
  }

  /** Describes what was read. */
  Extent extent() {
    return leftSomeOut
        ? new Extent(whole.ranges(), ReadNotes.partial(ReadNotes.ENDS, whole.ends()), whole.ends())
        : whole;
  }

  /** What may be taken from each partition, and what has been. One thread reads a partition. */
  private static final class Allowance {
    private final long[] shares;
    private final int factor;
    final long[] records;
    final long[] bytes;
    final long[] next;

    Allowance(long[] shares, int factor) {
      this.shares = shares;
      this.factor = factor;
      records = new long[shares.length];
      bytes = new long[shares.length];
      next = new long[shares.length];
    }

    boolean isSpent(int p) {
      return records[p] >= factor
          && (records[p] >= factor * shares[p] || bytes[p] >= factor * shares[p] * RECORD_BYTES);
    }

    RecordVisitor limit(RecordVisitor visitor) {
      return new RecordVisitor() {
        @Override
        public void accept(RecordView record) {
          int p = record.partition;
          if (!isSpent(p)) {
            records[p]++;
            bytes[p] += (long) record.keyLength + record.valueLength;
            next[p] = record.offset + 1;
            visitor.accept(record);
          }
        }

        @Override
        public boolean hasEnough(int partition) {
          return isSpent(partition);
        }

        @Override
        public void close() {
          visitor.close();
        }
      };
    }
  }
}

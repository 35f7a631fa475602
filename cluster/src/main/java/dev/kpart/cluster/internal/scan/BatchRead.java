package dev.kpart.cluster.internal.scan;

import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.batches.BatchFetcher;
import dev.kpart.cluster.internal.batches.BatchWalker;
import dev.kpart.cluster.internal.batches.Fetched;
import dev.kpart.internal.records.RecordVisitor;

/** Reads one thread's ranges batch by batch. */
final class BatchRead {
  private BatchRead() {}

  static void read(ThreadShare share, RecordVisitor visitor) {
    long[] taken = new long[share.topic().partitions()];
    RecordVisitor limited =
        share.recordLimit() == Long.MAX_VALUE
            ? visitor
            : record -> {
              if (taken[record.partition]++ < share.recordLimit()) {
                visitor.accept(record);
              }
            };
    BatchWalker walker = new BatchWalker();
    try (BatchFetcher fetcher =
        new BatchFetcher(share.connection(), share.topic(), share.tuning())) {
      long[] ends = new long[taken.length];
      for (OffsetRange range : share.ranges()) {
        ends[range.partition().partition()] = range.to();
        fetcher.add(range.partition(), share.topic().id(), range.from(), range.to());
      }
      while (!fetcher.isDone() && !share.cancelled().getAsBoolean()) {
        for (Fetched fetched : fetcher.poll()) {
          walker.walk(fetched, limited);
          share.progress().advance(fetched.to() - fetched.from());
          int p = fetched.partition().partition();
          long wanted = visitor.wantedFrom(p);
          if (taken[p] >= share.recordLimit() || Math.max(wanted, fetched.to()) >= ends[p]) {
            fetcher.remove(fetched.partition());
            visitor.endPartition(p);
          } else if (wanted > fetched.to()) {
            fetcher.add(fetched.partition(), share.topic().id(), wanted, ends[p]);
          }
        }
      }
    }
  }
}

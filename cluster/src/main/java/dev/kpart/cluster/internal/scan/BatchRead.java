package dev.kpart.cluster.internal.scan;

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
      share
          .ranges()
          .forEach(
              range ->
                  fetcher.add(range.partition(), share.topic().id(), range.from(), range.to()));
      while (!fetcher.isDone() && !share.cancelled().getAsBoolean()) {
        for (Fetched fetched : fetcher.poll()) {
          walker.walk(fetched, limited);
          share.progress().advance(fetched.to() - fetched.from());
          if (taken[fetched.partition().partition()] >= share.recordLimit()
              || visitor.hasEnough(fetched.partition().partition())) {
            fetcher.remove(fetched.partition());
          }
        }
      }
    }
  }
}

package dev.kpart.benchmarks.internal;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.batches.BatchFetcher;
import dev.kpart.cluster.internal.scan.Extent;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.internal.Parallel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/**
 * What no reader can beat: fetches a topic's bytes on all cores, and drops them. Takes SERVERS
 * TOPIC.
 */
public final class WireLimit {
  private static final int FETCH_BYTES = 8 << 20;

  private WireLimit() {}

  public static void main(String[] args) {
    int threads = Runtime.getRuntime().availableProcessors();
    LongAdder offsets = new LongAdder();
    try (Connection connection = Connection.open(args[0])) {
      TopicInfo topic = connection.describe(args[1]);
      List<OffsetRange> ranges = Extent.of(connection, topic, ScanRange.ALL).ranges();
      Map<String, Integer> sizes =
          Map.of("fetch.max.bytes", FETCH_BYTES, "max.partition.fetch.bytes", FETCH_BYTES);
      Parallel.run(
          threads,
          thread -> {
            try (BatchFetcher fetcher = new BatchFetcher(connection, topic, sizes)) {
              for (int i = thread; i < ranges.size(); i += threads) {
                fetcher.add(
                    ranges.get(i).partition(),
                    topic.id(),
                    ranges.get(i).from(),
                    ranges.get(i).to());
              }
              while (!fetcher.isDone()) {
                fetcher.poll().forEach(fetched -> offsets.add(fetched.to() - fetched.from()));
              }
            }
            return thread;
          });
    }
    System.out.println(offsets + " offsets");
  }
}

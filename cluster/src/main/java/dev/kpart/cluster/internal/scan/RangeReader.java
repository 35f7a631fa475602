package dev.kpart.cluster.internal.scan;

import static java.util.Comparator.comparingLong;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.batches.BatchSupport;
import dev.kpart.internal.Parallel;
import dev.kpart.internal.Progress;
import dev.kpart.internal.records.RecordVisitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;

/**
 * Reads every committed record in some offset ranges, with no side effects, or throws. One thread
 * reads the whole of a partition.
 */
public final class RangeReader {

  private static final int OFFSETS_WORTH_A_THREAD = 2_000;
  private static final int LEAST_FETCH_BYTES = 256 << 10;
  private static final int MOST_FETCH_BYTES = 8 << 20;

  private final Connection connection;
  private int threads = Runtime.getRuntime().availableProcessors();
  private Progress progress = Progress.NONE;
  private int partitionFetchBytes = MOST_FETCH_BYTES;
  private long recordLimit = Long.MAX_VALUE;
  private IsolationLevel isolation = IsolationLevel.READ_COMMITTED;

  public RangeReader(Connection connection) {
    this.connection = connection;
  }

  /** The most threads to use; all cores unless set. */
  public RangeReader threads(int count) {
    threads = count;
    return this;
  }

  public RangeReader progress(Progress listener) {
    progress = listener;
    return this;
  }

  /** Fetches little from each partition at a time, for ranges that end long before their log. */
  public RangeReader partitionFetchBytes(int bytes) {
    partitionFetchBytes = bytes;
    return this;
  }

  /** Also reads the records of open and aborted transactions, up to any offset that is written. */
  public RangeReader uncommitted() {
    isolation = IsolationLevel.READ_UNCOMMITTED;
    return this;
  }

  /** Reads only so many records from the start of each range. */
  public RangeReader first(long records) {
    recordLimit = records;
    return this;
  }

  /** Reads from one offset for each partition up to another, on the caller's thread. */
  public void readInOrder(TopicInfo topic, long[] from, long[] to, RecordListener sink) {
    threads(1).read(topic, OffsetRange.between(topic, from, to), () -> sink);
  }

  /**
   * Reads the ranges, at most one for each partition. A range must not end past the partition's
   * committed end, or it waits there.
   *
   * @param sinks called once on each thread
   */
  public void read(
      TopicInfo topic, List<OffsetRange> ranges, Supplier<? extends RecordListener> sinks) {
    run(
        topic,
        ranges,
        share -> {
          try (RecordListener sink = sinks.get()) {
            ConsumerRead.read(share, sink);
          }
        });
  }

  /**
   * The same, but faster and with each record's producer, by reading batches directly where that is
   * possible. What must vouch for a write uses {@link #read}.
   */
  public void scan(
      TopicInfo topic, List<OffsetRange> ranges, Supplier<? extends RecordVisitor> visitors) {
    run(
        topic,
        ranges,
        share -> {
          try (RecordVisitor visitor = visitors.get()) {
            if (BatchSupport.isAvailable()) {
              BatchRead.read(share, visitor);
            } else {
              ConsumerRead.read(share, ConsumedRecord.listener(visitor));
            }
          }
        });
  }

  private void run(TopicInfo topic, List<OffsetRange> ranges, Consumer<ThreadShare> reader) {
    String name = topic.name();
    List<List<OffsetRange>> shares = share(ranges);
    if (shares.isEmpty()) {
      return;
    }
    Map<String, Object> tuning = tuning(shares.size());
    long pollBytes = Runtime.getRuntime().maxMemory() / 16 / shares.size();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    progress.start(
        "reading " + name, ranges.stream().mapToLong(OffsetRange::size).sum(), "records");
    // Every thread ends before a failure is thrown, so none outlives what its sink writes to.
    Parallel.run(
        shares.size(),
        thread -> {
          try {
            reader.accept(
                new ThreadShare(
                    connection,
                    topic,
                    shares.get(thread),
                    tuning,
                    pollBytes,
                    recordLimit,
                    progress,
                    () -> failure.get() != null));
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
          return thread;
        });
    progress.finish();
    Throwable first = failure.get();
    if (first instanceof Error error) {
      throw error;
    }
    if (first instanceof RuntimeException e) {
      throw e instanceof KafkaException ? connection.explain("finish reading " + name, e) : e;
    }
  }

  /** Deals the ranges out, largest first, each to the thread that has least. */
  private List<List<OffsetRange>> share(List<OffsetRange> ranges) {
    List<OffsetRange> largestFirst =
        ranges.stream()
            .filter(range -> range.size() > 0)
            .sorted(comparingLong(OffsetRange::size).reversed())
            .toList();
    long worthwhile =
        1 + ranges.stream().mapToLong(OffsetRange::size).sum() / OFFSETS_WORTH_A_THREAD;
    long[] loads = new long[(int) Math.min(Math.min(threads, largestFirst.size()), worthwhile)];
    List<List<OffsetRange>> shares = new ArrayList<>();
    while (shares.size() < loads.length) {
      shares.add(new ArrayList<>());
    }
    for (OffsetRange range : largestFirst) {
      int least = 0;
      for (int thread = 1; thread < loads.length; thread++) {
        least = loads[thread] < loads[least] ? thread : least;
      }
      loads[least] += range.size();
      shares.get(least).add(range);
    }
    return shares;
  }

  /**
   * Each consumer may hold two fetches from every broker; together they get an eighth of the heap.
   */
  private Map<String, Object> tuning(int consumers) {
    long each =
        Runtime.getRuntime().maxMemory() / 8 / (2L * consumers * Math.max(1, connection.brokers()));
    long fits = Math.max(LEAST_FETCH_BYTES, Math.min(MOST_FETCH_BYTES, each));
    int fetchBytes = Math.max(1, connection.readLimit().burstBytes(fits * consumers) / consumers);
    return Map.of(
        "isolation.level",
        isolation.toString(),
        "max.poll.records",
        10_000,
        "fetch.max.bytes",
        fetchBytes,
        "max.partition.fetch.bytes",
        Math.min(fetchBytes, partitionFetchBytes));
  }
}

package dev.kpart.cluster.internal.scan;

import static java.util.Comparator.comparingLong;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.Parallel;
import dev.kpart.internal.Progress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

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
          try (RecordListener sink = sinks.get();
              Fetcher fetcher = new Fetcher(connection, topic, tuning, pollBytes)) {
            read(shares.get(thread), sink, fetcher, failure);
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

  private void read(
      List<OffsetRange> ranges,
      RecordListener sink,
      Fetcher fetcher,
      AtomicReference<Throwable> failure) {
    KafkaConsumer<ByteBuffer, ByteBuffer> consumer = fetcher.consumer();
    Map<TopicPartition, Cursor> unread = new HashMap<>();
    ranges.forEach(range -> unread.put(range.partition(), new Cursor(range, recordLimit)));
    consumer.assign(unread.keySet());
    ranges.forEach(range -> consumer.seek(range.partition(), range.from()));
    while (!unread.isEmpty() && failure.get() == null) {
      int open = unread.size();
      long advanced = deliver(fetcher.poll(), unread, sink);
      if (advanced > 0) {
        progress.advance(advanced);
        fetcher.progressed();
      }
      if (unread.size() < open && !unread.isEmpty()) {
        // Pausing would keep what was already fetched for a finished partition in memory.
        consumer.assign(unread.keySet());
      }
    }
  }

  /** Goes by position, not by records: a range may end in markers or in aborted records. */
  private static long deliver(
      ConsumerRecords<ByteBuffer, ByteBuffer> records,
      Map<TopicPartition, Cursor> unread,
      RecordListener sink) {
    long advanced = 0;
    for (var position : records.nextOffsets().entrySet()) {
      TopicPartition partition = position.getKey();
      Cursor cursor = unread.get(partition);
      if (cursor != null) {
        advanced += cursor.advance(records.records(partition), position.getValue().offset(), sink);
        if (cursor.isDone()) {
          unread.remove(partition);
        }
      }
    }
    return advanced;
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

  /** How far one range has been read. */
  private static final class Cursor {
    private final long end;
    private long position;
    private long recordsLeft;

    Cursor(OffsetRange range, long recordLimit) {
      position = range.from();
      end = range.to();
      recordsLeft = recordLimit;
    }

    /** Returns how many offsets it moved on. */
    long advance(
        List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long next, RecordListener sink) {
      for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
        if (record.offset() < end && recordsLeft-- > 0) {
          sink.accept(record);
        }
      }
      long before = position;
      position = Math.min(next, end);
      return position - before;
    }

    boolean isDone() {
      return position == end || recordsLeft <= 0;
    }
  }
}

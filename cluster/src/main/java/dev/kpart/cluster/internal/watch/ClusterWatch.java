package dev.kpart.cluster.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetLister;
import dev.kpart.cluster.internal.batches.BatchFetcher;
import dev.kpart.cluster.internal.batches.BatchWalker;
import dev.kpart.cluster.internal.batches.Fetched;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.watch.FollowedTopic;
import dev.kpart.internal.watch.ListedTopic;
import dev.kpart.internal.watch.WatchEvent;
import dev.kpart.internal.watch.WatchRequest;
import dev.kpart.internal.watch.WatchStatus;
import dev.kpart.internal.watch.WatchedTopics;
import dev.kpart.internal.writers.WriterInference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/** Watches topics until its thread is interrupted. It joins no group and writes nothing. */
public final class ClusterWatch {
  private static final long JUDGE_MILLIS = 1_000;
  private static final Duration IDLE = Duration.ofMillis(100);

  private static final int FETCH_BYTES = 4 << 20;
  private static final int PARTITION_FETCH_BYTES = 1 << 20;

  /** Enough of a log to tell which writer was there first. */
  private static final long HISTORY_BYTES = 512 << 10;

  private static final int HISTORIES_AT_ONCE = 4;

  private final Connection connection;
  private final TopicPattern pattern;
  private final TableOptions options;
  private final IsolationLevel isolation;
  private final WatchedTopics topics;
  private final ExecutorService historians = Executors.newFixedThreadPool(HISTORIES_AT_ONCE);
  private final BatchWalker walker = new BatchWalker();
  private final long origin = System.nanoTime();
  private volatile List<WatchStatus> status = List.of();
  private @Nullable String fetchFailure;
  private long judgedAt;

  public ClusterWatch(
      Connection connection,
      TopicPattern pattern,
      WatchRequest request,
      Consumer<WatchEvent> events) {
    this.connection = connection;
    this.pattern = pattern;
    // An open or aborted transaction shows its producer's hash at once, but when it is tried again
    // its records would seem to be repeated.
    isolation =
        request.sequence() == null
                && request.policy().entries().stream().allMatch(entry -> entry.sequence() == null)
            ? IsolationLevel.READ_UNCOMMITTED
            : IsolationLevel.READ_COMMITTED;
    options =
        request
            .options()
            .withThreads(1)
            .withMemory(request.options().memoryBytes() / HISTORIES_AT_ONCE);
    topics =
        new WatchedTopics(
            request,
            name -> CompletableFuture.supplyAsync(() -> history(name), historians),
            events);
  }

  /** Returns how each topic stood within the last second. Any thread may ask. */
  public List<WatchStatus> status() {
    return status;
  }

  /** Throws only if the cluster cannot be listed at the start, or the thread is interrupted. */
  public void run() {
    try (Lister lister = new Lister(connection, pattern, isolation, this::now)) {
      topics.update(lister.start(), (name, ended) -> {}, now());
      historians.shutdown();
      while (!Thread.currentThread().isInterrupted()) {
        try (BatchFetcher fetcher =
            new BatchFetcher(
                connection,
                null,
                Map.of(
                    "isolation.level",
                    isolation.toString(),
                    "fetch.max.bytes",
                    FETCH_BYTES,
                    "max.partition.fetch.bytes",
                    PARTITION_FETCH_BYTES))) {
          fetcher.onFailure(this::recover);
          while (!Thread.currentThread().isInterrupted()) {
            step(lister, fetcher);
          }
        } catch (KafkaException e) {
          fetchFailure = connection.explain("read", e).getMessage();
        } catch (IncompleteException | BadInputException e) {
          // Even making a client fails while the brokers' names do not resolve.
          fetchFailure = e.getMessage();
        }
        judge(lister);
        Pause.of(Duration.ofSeconds(1));
      }
    } finally {
      historians.shutdownNow();
    }
  }

  private void step(Lister lister, BatchFetcher fetcher) {
    Map<String, ListedTopic> listing = lister.next();
    if (listing != null) {
      topics.update(
          listing,
          (name, ended) ->
              IntStream.range(0, ended.partitions())
                  .forEach(p -> fetcher.remove(new TopicPartition(name, p))),
          now());
    }
    topics.forEach(
        (name, topic) -> {
          for (FollowedTopic.Wanted wanted : topic.wanted(now())) {
            TopicPartition partition = new TopicPartition(name, wanted.partition());
            if (!fetcher.isFetching(partition)) {
              fetcher.add(
                  partition, Uuid.fromString(topic.id), wanted.from(), wanted.to(), wanted.epoch());
            }
          }
        });
    if (fetcher.isDone()) {
      fetchFailure = null;
      Pause.of(IDLE);
    } else {
      fetcher.poll().forEach(this::read);
    }
    if (now() - judgedAt >= JUDGE_MILLIS) {
      judge(lister);
    }
  }

  private void read(Fetched fetched) {
    FollowedTopic topic = topics.topic(fetched.partition().topic()).orElseThrow();
    int partition = fetched.partition().partition();
    try {
      topic.read(
          partition,
          fetched.to(),
          fetched.epoch(),
          visitor -> walker.walk(fetched, visitor),
          now());
    } catch (KafkaException damaged) {
      topic.skipTo(partition, fetched.to(), String.valueOf(damaged.getMessage()), now());
    }
  }

  /** A topic that cannot be read says so when it is fetched. */
  private @Nullable WriterInference history(String name) {
    try (KeyTable table = new TopicScan(connection, options).sample(HISTORY_BYTES).read(name)) {
      return WriterInference.of(table);
    } catch (IncompleteException | BadInputException unreadable) {
      return null;
    }
  }

  private void recover(TopicPartition partition, KafkaException e) {
    FollowedTopic topic = topics.topic(partition.topic()).orElseThrow();
    if (e instanceof LogTruncationException cut) {
      topic.truncated(
          partition.partition(),
          requireNonNull(cut.divergentOffsets().get(partition)).offset(),
          now());
    } else if (e instanceof OffsetOutOfRangeException) {
      topic.outOfRange(
          partition.partition(),
          offset(partition, OffsetSpec.earliest()),
          offset(partition, OffsetSpec.latest()),
          now());
    } else {
      KafkaException named =
          e instanceof TopicAuthorizationException
              ? new TopicAuthorizationException(Set.of(partition.topic()))
              : e;
      topic.fail(
          String.valueOf(connection.explain("read " + partition.topic(), named).getMessage()),
          now());
    }
  }

  private long offset(TopicPartition partition, OffsetSpec spec) {
    return requireNonNull(
            connection
                .offsets()
                .list(
                    List.of(partition),
                    spec,
                    IsolationLevel.READ_UNCOMMITTED,
                    connection.timeout(),
                    OffsetLister.Unanswered.FAIL)
                .get(partition))
        .offset();
  }

  private void judge(Lister lister) {
    String failure = lister.failure() != null ? lister.failure() : fetchFailure;
    long patience = Math.max(10_000, 2 * connection.timeout().toMillis());
    status = topics.judge(now(), patience, failure);
    judgedAt = now();
  }

  private long now() {
    return (System.nanoTime() - origin) / 1_000_000;
  }
}

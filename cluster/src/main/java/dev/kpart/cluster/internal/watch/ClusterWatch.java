package dev.kpart.cluster.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.batches.BatchFetcher;
import dev.kpart.cluster.internal.batches.BatchWalker;
import dev.kpart.cluster.internal.batches.Fetched;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.baseline.Baseline;
import dev.kpart.internal.baseline.RaisedFindings;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.watch.WatchEvent;
import dev.kpart.internal.watch.WatchSettings;
import dev.kpart.internal.watch.WatchStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/** Watches topics until its thread is interrupted. It joins no group and writes nothing. */
public final class ClusterWatch {
  private static final long JUDGE_MILLIS = 1_000;
  private static final Duration IDLE = Duration.ofMillis(100);

  /** Open and aborted transactions are read too: their producer's hash is the same. */
  private static final Map<String, Object> FETCH =
      Map.of(
          "isolation.level",
          "read_uncommitted",
          "fetch.max.bytes",
          4 << 20,
          "max.partition.fetch.bytes",
          1 << 20);

  /**
   * What to watch for.
   *
   * @param expected the scheme that should be writing, if one was named
   * @param quiet how long a cause must be absent, at least, before its finding is cleared
   */
  public record Request(
      TopicPattern topics,
      @Nullable Scheme expected,
      Baseline baseline,
      Duration quiet,
      TableOptions options) {}

  private final Connection connection;
  private final Request request;
  private final Consumer<WatchEvent> events;
  private final Map<String, FollowedTopic> topics = new TreeMap<>();
  private final BatchWalker walker = new BatchWalker();
  private final long origin = System.nanoTime();
  private volatile List<WatchStatus> status = List.of();
  private @Nullable String fetchFailure;
  private long judgedAt;

  public ClusterWatch(Connection connection, Request request, Consumer<WatchEvent> events) {
    this.connection = connection;
    this.request = request;
    this.events = events;
  }

  /** Returns how each topic stood within the last second. Any thread may ask. */
  public List<WatchStatus> status() {
    return status;
  }

  /** Throws only if the cluster cannot be listed at the start, or the thread is interrupted. */
  public void run() {
    try (Lister lister = new Lister(connection, request.topics(), this::now)) {
      Listing first = lister.start();
      first.topics().values().forEach(topic -> follow(topic).start(first, false));
      while (!Thread.currentThread().isInterrupted()) {
        try (BatchFetcher fetcher = new BatchFetcher(connection, null, FETCH)) {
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
    }
  }

  private void step(Lister lister, BatchFetcher fetcher) {
    Listing listing = lister.next();
    if (listing != null) {
      update(listing, fetcher);
    }
    topics.values().forEach(topic -> topic.fetchWith(fetcher, now()));
    if (fetcher.isDone()) {
      fetchFailure = null;
      Pause.of(IDLE);
    } else {
      for (Fetched fetched : fetcher.poll()) {
        requireNonNull(topics.get(fetched.partition().topic())).read(fetched, walker, now());
      }
    }
    if (now() - judgedAt >= JUDGE_MILLIS) {
      judge(lister);
    }
  }

  private void update(Listing listing, BatchFetcher fetcher) {

    topics
        .entrySet()
        .removeIf(
            topic -> {
              TopicDescription now = listing.topics().get(topic.getKey());
              if (now != null && now.topicId().equals(topic.getValue().id)) {
                return false;
              }
              topic.getValue().stopFetchingWith(fetcher);
              topic.getValue().end();
              return true;
            });
    listing
        .topics()
        .forEach(
            (name, description) -> {
              FollowedTopic topic = topics.get(name);
              if (topic == null) {
                follow(description).start(listing, true);
              } else {
                topic.update(listing, now());
              }
            });
  }

  private FollowedTopic follow(TopicDescription description) {
    String name = description.name();
    WatchSettings settings =
        new WatchSettings(
            name,
            request.options(),
            request.expected(),
            request.baseline().writersOf(name),
            request.quiet());
    FollowedTopic topic =
        new FollowedTopic(
            description, settings, new RaisedFindings(request.baseline().ofTopic(name)), events);
    topics.put(name, topic);
    return topic;
  }

  private void recover(TopicPartition partition, KafkaException e) {
    FollowedTopic topic = requireNonNull(topics.get(partition.topic()));
    if (e instanceof OffsetOutOfRangeException) {
      topic.resume(
          partition,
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
    return connection
        .await(
            "list the offsets of " + partition.topic(),
            connection.admin().listOffsets(Map.of(partition, spec)).partitionResult(partition))
        .offset();
  }

  private void judge(Lister lister) {
    String failure = lister.failure() != null ? lister.failure() : fetchFailure;
    long patience = Math.max(10_000, 2 * connection.timeout().toMillis());
    status = topics.values().stream().map(topic -> topic.judge(now(), patience, failure)).toList();
    judgedAt = now();
  }

  private long now() {
    return (System.nanoTime() - origin) / 1_000_000;
  }
}

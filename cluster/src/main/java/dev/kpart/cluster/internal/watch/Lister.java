package dev.kpart.cluster.internal.watch;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Retry;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Asks again and again which topics there are and where they end, so that no read waits for that.
 */
final class Lister implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(1_500);

  private final Connection connection;
  private final TopicPattern pattern;
  private final LongSupplier clock;
  private final Thread thread = new Thread(this::run, "kpart-topics");
  private final BlockingQueue<Listing> listings = new ArrayBlockingQueue<>(1);
  private Map<String, TopicDescription> known = Map.of();
  private volatile @Nullable String failure;

  Lister(Connection connection, TopicPattern pattern, LongSupplier clock) {
    this.connection = connection;
    this.pattern = pattern;
    this.clock = clock;
  }

  /** Returns the first listing, or throws. Later ones are made in the background. */
  Listing start() {
    Listing first = list();
    thread.setDaemon(true);
    thread.start();
    return first;
  }

  /** Returns a listing that has been made since the last call, if there is one. */
  @Nullable Listing next() {
    return listings.poll();
  }

  /** Returns why the latest listing failed, if it did. */
  @Nullable String failure() {
    return failure;
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void run() {
    try {
      while (true) {
        Thread.sleep(INTERVAL.toMillis());
        try {
          listings.put(list());
          failure = null;
        } catch (IncompleteException | BadInputException e) {
          failure = e.getMessage();
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private Listing list() {
    long askedAt = clock.getAsLong();
    // The ends come before the counts, so that no record is judged by a count from before a growth.
    Map<TopicPartition, Long> ends = offsets(known.values(), OffsetSpec.latest(), INTERVAL);
    List<String> names = pattern.listed(connection);
    Map<String, TopicDescription> topics = new TreeMap<>();
    connection
        .admin()
        .describeTopics(names)
        .topicNameValues()
        .forEach(
            (name, description) ->
                connection
                    .awaitUnless(
                        UnknownTopicOrPartitionException.class,
                        "describe topic " + name,
                        description)
                    .ifPresent(found -> topics.put(name, found)));
    List<TopicDescription> added =
        topics.values().stream().filter(topic -> !isKnown(topic)).toList();
    Map<TopicPartition, Long> starts = offsets(added, OffsetSpec.earliest(), connection.timeout());
    ends.keySet()
        .removeIf(
            partition -> added.stream().anyMatch(topic -> topic.name().equals(partition.topic())));
    ends.putAll(offsets(added, OffsetSpec.latest(), connection.timeout()));
    known = topics;
    return new Listing(topics, starts, ends, askedAt);
  }

  private boolean isKnown(TopicDescription topic) {
    TopicDescription before = known.get(topic.name());
    return before != null && before.topicId().equals(topic.topicId());
  }

  /** One leader that does not answer holds the others up only for {@code patience}. */
  private Map<TopicPartition, Long> offsets(
      Collection<TopicDescription> topics, OffsetSpec spec, Duration patience) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    topics.forEach(
        topic ->
            topic
                .partitions()
                .forEach(p -> request.put(new TopicPartition(topic.name(), p.partition()), spec)));
    if (request.isEmpty()) {
      return new HashMap<>();
    }
    ListOffsetsResult result = connection.admin().listOffsets(request);
    Map<TopicPartition, Long> answered = new ConcurrentHashMap<>();
    CompletableFuture<?> all =
        CompletableFuture.allOf(
            request.keySet().stream()
                .map(
                    partition ->
                        result
                            .partitionResult(partition)
                            .toCompletionStage()
                            .thenAccept(answer -> answered.put(partition, answer.offset()))
                            .toCompletableFuture())
                .toArray(CompletableFuture[]::new));
    Retry.until(
        connection.timeout(),
        () ->
            connection.await(
                "list offsets",
                all.handle((done, failed) -> true)
                    .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)),
        done -> done || !answered.isEmpty());
    return new HashMap<>(answered);
  }
}

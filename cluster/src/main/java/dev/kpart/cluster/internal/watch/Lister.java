package dev.kpart.cluster.internal.watch;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.watch.ListedTopic;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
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
  private final IsolationLevel isolation;
  private final LongSupplier clock;
  private final Thread thread = new Thread(this::run, "kpart-topics");
  private final BlockingQueue<Map<String, ListedTopic>> listings = new ArrayBlockingQueue<>(1);
  private Map<String, TopicDescription> known = Map.of();
  private volatile @Nullable String failure;

  Lister(
      Connection connection, TopicPattern pattern, IsolationLevel isolation, LongSupplier clock) {
    this.isolation = isolation;
    this.connection = connection;
    this.pattern = pattern;
    this.clock = clock;
  }

  /** Returns the first listing, or throws. Later ones are made in the background. */
  Map<String, ListedTopic> start() {
    Map<String, ListedTopic> first = list();
    thread.setDaemon(true);
    thread.start();
    return first;
  }

  /** Returns a listing that has been made since the last call, if there is one. */
  @Nullable Map<String, ListedTopic> next() {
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

  private Map<String, ListedTopic> list() {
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
    Map<String, ListedTopic> listing = new TreeMap<>();
    topics.forEach(
        (name, topic) ->
            listing.put(
                name,
                new ListedTopic(
                    name,
                    topic.topicId().toString(),
                    topic.partitions().size(),
                    of(topic, starts),
                    of(topic, ends),
                    askedAt)));
    return listing;
  }

  private static Map<Integer, Long> of(TopicDescription topic, Map<TopicPartition, Long> offsets) {
    Map<Integer, Long> own = new HashMap<>();
    for (int p = 0; p < topic.partitions().size(); p++) {
      Long offset = offsets.get(new TopicPartition(topic.name(), p));
      if (offset != null) {
        own.put(p, offset);
      }
    }
    return own;
  }

  private boolean isKnown(TopicDescription topic) {
    TopicDescription before = known.get(topic.name());
    return before != null && before.topicId().equals(topic.topicId());
  }

  /** One leader that does not answer holds the others up only for {@code patience}. */
  private Map<TopicPartition, Long> offsets(
      Collection<TopicDescription> topics, OffsetSpec spec, Duration patience) {
    List<TopicPartition> partitions =
        topics.stream()
            .flatMap(
                topic ->
                    topic.partitions().stream()
                        .map(p -> new TopicPartition(topic.name(), p.partition())))
            .toList();
    Map<TopicPartition, Long> answered = new HashMap<>();
    // If none answers in that time, the cluster may only be far away.
    for (Duration wait : new TreeSet<>(List.of(patience, connection.timeout()))) {
      if (answered.isEmpty() && !partitions.isEmpty()) {
        connection
            .offsets()
            .list(partitions, spec, isolation, wait, (topic, gone, why) -> {})
            .forEach((partition, answer) -> answered.put(partition, answer.offset()));
      }
    }
    return answered;
  }
}

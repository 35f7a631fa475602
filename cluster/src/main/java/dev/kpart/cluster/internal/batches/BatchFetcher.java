package dev.kpart.cluster.internal.batches;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.Deadline;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.cluster.internal.TopicInfo;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.jspecify.annotations.Nullable;

/**
 * Fetches ranges of partitions on one thread, from their leaders or from the replicas that those
 * prefer for client.rack. The next fetch is on its way while the last one is read. Its methods
 * throw Kafka's exceptions, for {@link Connection#explain}.
 */
public final class BatchFetcher implements AutoCloseable {
  private static final long POLL_MILLIS = 50;

  /** Later versions of the request name a topic by its id. */
  private static final short LAST_VERSION_WITH_NAMES = 12;

  /** Few records are smaller. It tells how many partitions it takes to fill a fetch. */
  private static final int SMALL_RECORD_BYTES = 16;

  private record Answer(
      ClientResponse response, Map<TopicPartition, FetchRequest.PartitionData> asked) {}

  private final Leaders leaders;
  private final RateLimit.Meter rate;
  private final Deadline deadline;
  private final Map<TopicPartition, FetchPosition> unread = new LinkedHashMap<>();
  private final Queue<Answer> answers = new ArrayDeque<>();
  private final Set<Integer> busyBrokers = new HashSet<>();
  private final List<Fetched> fetched = new ArrayList<>();
  private BiConsumer<TopicPartition, KafkaException> failures =
      (partition, e) -> {
        throw e;
      };
  private boolean idle;
  private boolean hasMoreToAsk;

  private boolean fetchesAhead = true;

  /**
   * Takes the consumer's names for the isolation level and the sizes of a fetch, and the topic if
   * it is only one.
   */
  public BatchFetcher(Connection connection, @Nullable TopicInfo topic, Map<String, ?> settings) {
    leaders = connection.reader(topic, settings, Leaders::new, Leaders::metrics);
    rate = connection.readLimit().reading(leaders.metrics());
    deadline = connection.deadline();
  }

  /** Adds the offsets of a partition from one up to, but not including, another. */
  public void add(TopicPartition partition, Uuid topicId, long from, long to) {
    add(partition, topicId, from, to, -1);
  }

  /** The same after a batch of this leader epoch, so that a truncation since then is noticed. */
  public void add(TopicPartition partition, Uuid topicId, long from, long to, int epoch) {
    leaders.topics.add(partition.topic());
    unread.put(partition, new FetchPosition(leaders, partition, topicId, from, to, epoch));
  }

  /** Has a partition that fails dropped and reported, so that it does not end the others' reads. */
  public void onFailure(BiConsumer<TopicPartition, KafkaException> listener) {
    failures = listener;
  }

  /** Fetches only within a poll, for a caller that often wants no more of a partition for now. */
  public void doNotFetchAhead() {
    fetchesAhead = false;
  }

  public boolean isFetching(TopicPartition partition) {
    return unread.containsKey(partition);
  }

  /** Fetches no more of a partition. */
  public void remove(TopicPartition partition) {
    unread.remove(partition);
  }

  public boolean isDone() {
    return unread.isEmpty();
  }

  /** Waits a little for batches, which are good until the next call. */
  public List<Fetched> poll() {
    if (!idle) {
      deadline.restart();
    }
    fetched.forEach(read -> leaders.buffers.recycle(read.batches()));
    fetched.clear();
    if (answers.isEmpty()) {
      sendFetches();
      awaitAnswer();
    }
    while (!answers.isEmpty()) {
      take(answers.remove());
    }
    idle = fetched.isEmpty();
    if (idle) {
      deadline.check();
    } else if (fetchesAhead && sendFetches()) {
      leaders.poll(0);
    }
    return List.copyOf(fetched);
  }

  @Override
  public void close() {
    leaders.close();
  }

  /** A large answer takes many reads. While every broker is busy there is nothing else to do. */
  private void awaitAnswer() {
    long until = System.nanoTime() + Duration.ofMillis(POLL_MILLIS).toNanos();
    do {
      leaders.poll(POLL_MILLIS);
    } while (answers.isEmpty() && !hasMoreToAsk && System.nanoTime() - until < 0);
  }

  private boolean sendFetches() {
    hasMoreToAsk = true;
    if (!rate.pause().isZero()) {
      if (busyBrokers.isEmpty()) {
        deadline.restart();
      }
      return false;
    }
    int fetchBytes = leaders.config().getInt("fetch.max.bytes");
    int partitionBytes = leaders.config().getInt("max.partition.fetch.bytes");
    Map<Node, Map<TopicPartition, FetchRequest.PartitionData>> requests = new HashMap<>();
    Map<Node, Long> expectedBytes = new HashMap<>();
    long now = System.nanoTime();
    boolean lacksBroker = false;
    // The same partitions come first each time, so that their keys stay in the processor's cache.
    for (FetchPosition position : unread.values()) {
      Node broker = position.broker(now);
      lacksBroker |= broker == null && !position.fetching;
      if (broker == null
          || busyBrokers.contains(broker.id())
          || expectedBytes.getOrDefault(broker, 0L) >= fetchBytes) {
        continue;
      }
      expectedBytes.merge(
          broker, Math.min(partitionBytes, position.offsetsLeft() * SMALL_RECORD_BYTES), Long::sum);

      requests
          .computeIfAbsent(broker, unused -> new LinkedHashMap<>())
          .put(position.partition, position.question(partitionBytes));
    }
    hasMoreToAsk = requests.keySet().removeIf(broker -> !leaders.isReady(broker)) || lacksBroker;
    requests.forEach((broker, asked) -> send(broker, asked, fetchBytes));
    return !requests.isEmpty();
  }

  private void send(
      Node broker, Map<TopicPartition, FetchRequest.PartitionData> asked, int fetchBytes) {
    ConsumerConfig config = leaders.config();
    positions(asked).forEach(position -> position.fetching = true);
    busyBrokers.add(broker.id());
    leaders.send(
        broker,
        FetchRequest.Builder.forConsumer(
                asked.values().stream().noneMatch(data -> data.topicId.equals(Uuid.ZERO_UUID))
                    ? ApiKeys.FETCH.latestVersion(false)
                    : LAST_VERSION_WITH_NAMES,
                config.getInt("fetch.max.wait.ms"),
                1,
                asked)
            .isolationLevel(
                IsolationLevel.valueOf(
                    config.getString("isolation.level").toUpperCase(Locale.ROOT)))
            .rackId(config.getString("client.rack"))
            .setMaxBytes(fetchBytes),
        response -> answers.add(new Answer(response, asked)));
  }

  private void take(Answer answer) {
    ClientResponse response = answer.response();
    busyBrokers.remove(Integer.valueOf(response.destination()));
    positions(answer.asked()).forEach(position -> position.fetching = false);
    if (response.versionMismatch() != null) {
      throw response.versionMismatch();
    }
    if (!(response.responseBody() instanceof FetchResponse body)
        || !FetchPosition.isServed(body.error())) {
      positions(answer.asked()).forEach(FetchPosition::retryLater);
      return;
    }
    Map<Uuid, String> names = new HashMap<>();
    answer.asked().forEach((partition, data) -> names.put(data.topicId, partition.topic()));
    body.responseData(names, response.requestHeader().apiVersion())
        .forEach(
            (partition, data) -> {
              FetchPosition position = unread.get(partition);
              FetchRequest.PartitionData asked = requireNonNull(answer.asked().get(partition));
              if (position != null && position.isAt(asked)) {
                try {
                  position.advance(asked, data).ifPresent(fetched::add);
                  if (position.offsetsLeft() <= 0) {
                    remove(partition);
                  }
                } catch (KafkaException e) {
                  remove(partition);
                  failures.accept(partition, e);
                }
              }
            });
  }

  private Stream<FetchPosition> positions(Map<TopicPartition, ?> asked) {
    return asked.keySet().stream().map(unread::get).filter(Objects::nonNull);
  }
}

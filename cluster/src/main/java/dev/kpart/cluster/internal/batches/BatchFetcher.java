package dev.kpart.cluster.internal.batches;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.Deadline;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.cluster.internal.TopicInfo;
import java.nio.ByteBuffer;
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
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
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
  private static final long RETRY_NANOS = Duration.ofMillis(100).toNanos();

  /** Later versions of the request name a topic by its id. */
  private static final short LAST_VERSION_WITH_NAMES = 12;

  /** Few records are smaller. It tells how many partitions it takes to fill a fetch. */
  private static final int SMALL_RECORD_BYTES = 16;

  /** How far one partition has been fetched. */
  private static final class Position {
    final TopicPartition partition;
    final Uuid topicId;
    final long end;
    long offset;
    boolean fetching;
    long notBefore = System.nanoTime();

    /** The epoch of the last batch, and of the leader that gave it. */
    int batchEpoch = -1;

    Optional<Integer> leaderEpoch = Optional.empty();

    /** The follower that the leader has named, and until when that holds. */
    Optional<Integer> replica = Optional.empty();

    long replicaUntil;

    Position(TopicPartition partition, Uuid topicId, long offset, long end) {
      this.topicId = topicId;
      this.partition = partition;
      this.offset = offset;
      this.end = end;
    }
  }

  private record Answer(
      ClientResponse response, Map<TopicPartition, FetchRequest.PartitionData> asked) {}

  private final Leaders leaders;
  private final RateLimit.Meter rate;
  private final Deadline deadline;
  private final Map<TopicPartition, Position> unread = new LinkedHashMap<>();
  private final Queue<Answer> answers = new ArrayDeque<>();
  private final Set<Integer> busyBrokers = new HashSet<>();
  private final List<Fetched> fetched = new ArrayList<>();
  private BiConsumer<TopicPartition, KafkaException> failures =
      (partition, e) -> {
        throw e;
      };
  private boolean idle;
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
    Position position = new Position(partition, topicId, from, to);
    position.batchEpoch = epoch;
    unread.put(partition, position);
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
      leaders.poll(POLL_MILLIS);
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

  private boolean sendFetches() {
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
    // The same partitions come first each time, so that their keys stay in the processor's cache.
    for (Position position : unread.values()) {
      if (position.fetching || now - position.notBefore < 0) {
        continue;
      }
      Metadata.LeaderAndEpoch leader = leaders.of(position.partition);
      Node broker =
          position
              .replica
              .filter(id -> now - position.replicaUntil < 0)
              .flatMap(id -> leaders.follower(position.partition, id))
              .or(() -> leader.leader)
              .orElse(null);
      if (broker == null
          || busyBrokers.contains(broker.id())
          || expectedBytes.getOrDefault(broker, 0L) >= fetchBytes) {
        continue;
      }
      expectedBytes.merge(
          broker,
          Math.min(partitionBytes, (position.end - position.offset) * SMALL_RECORD_BYTES),
          Long::sum);
      // A new leader is told what was read from the old one, and answers if its own log differs.
      Optional<Integer> lastRead =
          Optional.of(position.batchEpoch)
              .filter(epoch -> epoch >= 0 && !leader.epoch.equals(position.leaderEpoch));
      requests
          .computeIfAbsent(broker, unused -> new LinkedHashMap<>())
          .put(
              position.partition,
              new FetchRequest.PartitionData(
                  position.topicId,
                  position.offset,
                  FetchRequest.INVALID_LOG_START_OFFSET,
                  partitionBytes,
                  leader.epoch,
                  lastRead));
    }
    requests.keySet().removeIf(broker -> !leaders.isReady(broker));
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
    if (!(response.responseBody() instanceof FetchResponse body) || !isServed(body.error())) {
      positions(answer.asked()).forEach(this::retryLater);
      return;
    }
    Map<Uuid, String> names = new HashMap<>();
    answer.asked().forEach((partition, data) -> names.put(data.topicId, partition.topic()));
    body.responseData(names, response.requestHeader().apiVersion())
        .forEach(
            (partition, data) -> {
              Position position = unread.get(partition);
              FetchRequest.PartitionData asked = requireNonNull(answer.asked().get(partition));
              // The partition may have been removed, or added again, while the answer was on its
              // way.
              if (position != null
                  && position.offset == asked.fetchOffset
                  && position.topicId.equals(asked.topicId)) {
                try {
                  advance(position, asked, data).ifPresent(fetched::add);
                } catch (KafkaException e) {
                  remove(partition);
                  failures.accept(partition, e);
                }
              }
            });
  }

  private Optional<Fetched> advance(
      Position position, FetchRequest.PartitionData asked, FetchResponseData.PartitionData data) {
    Errors error = Errors.forCode(data.errorCode());
    Map<TopicPartition, Long> from = Map.of(position.partition, position.offset);
    // A follower's log may start later or end sooner than the leader's.
    if (error == Errors.OFFSET_OUT_OF_RANGE && position.replica.isEmpty()) {
      throw new OffsetOutOfRangeException(from);
    }
    if (error == Errors.OFFSET_OUT_OF_RANGE || !isServed(error)) {
      retryLater(position);
      return Optional.empty();
    }
    if (FetchResponse.isPreferredReplica(data)) {
      position.replica = FetchResponse.preferredReadReplica(data);
      position.replicaUntil =
          System.nanoTime()
              + Duration.ofMillis(leaders.config().getLong("metadata.max.age.ms")).toNanos();
      return Optional.empty();
    }
    if (FetchResponse.isDivergingEpoch(data)) {
      throw new LogTruncationException(
          from,
          Map.of(position.partition, new OffsetAndMetadata(data.divergingEpoch().endOffset())));
    }
    position.leaderEpoch = asked.currentLeaderEpoch;
    ByteBuffer batches = ((MemoryRecords) FetchResponse.recordsOrFail(data)).buffer().slice();
    int at = 0;
    for (int size;
        position.offset < position.end && (size = BatchHeader.size(batches, at)) > 0;
        at += size) {
      position.offset = Math.max(position.offset, BatchHeader.lastOffset(batches, at) + 1);
      position.batchEpoch =
          BatchHeader.isOldFormat(batches, at) ? -1 : batches.getInt(at + BatchHeader.LEADER_EPOCH);
    }
    if (position.offset == asked.fetchOffset) {
      // A follower that lacks what is known to be there may have fallen behind for good.
      position.replica = position.replica.filter(id -> position.end == Long.MAX_VALUE);
      return Optional.empty();
    }
    if (position.offset >= position.end) {
      remove(position.partition);
    }
    List<Fetched.Abort> aborted =
        Stream.ofNullable(data.abortedTransactions())
            .flatMap(List::stream)
            .map(abort -> new Fetched.Abort(abort.producerId(), abort.firstOffset()))
            .toList();
    return Optional.of(
        new Fetched(
            position.partition,
            asked.fetchOffset,
            Math.min(position.offset, position.end),
            position.batchEpoch,
            batches.limit(at),
            aborted));
  }

  /** Returns false for an error that a new leader or a moment's wait may end, and throws others. */
  private static boolean isServed(Errors error) {
    // As in Kafka's consumer: a broker that is closing its log answers with an unknown error.
    boolean mayPass =
        error == Errors.UNKNOWN_SERVER_ERROR
            || (error.exception() instanceof RetriableException && error != Errors.CORRUPT_MESSAGE);
    if (!mayPass) {
      error.maybeThrow();
    }
    return !mayPass;
  }

  private void retryLater(Position position) {
    position.notBefore = System.nanoTime() + RETRY_NANOS;
    position.replica = Optional.empty();
    leaders.refresh();
  }

  private Stream<Position> positions(Map<TopicPartition, ?> asked) {
    return asked.keySet().stream().map(unread::get).filter(Objects::nonNull);
  }
}

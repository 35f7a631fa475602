package dev.kpart.cluster.internal.batches;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.Deadline;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.Pause;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.Metadata.LeaderAndEpoch;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopicCollection;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.EpochEndOffset;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.InitProducerIdRequest;
import org.apache.kafka.common.requests.InitProducerIdResponse;
import org.apache.kafka.common.requests.OffsetsForLeaderEpochRequest;
import org.apache.kafka.common.requests.OffsetsForLeaderEpochResponse;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.ProduceResponse;
import org.jspecify.annotations.Nullable;

/**
 * Sends batches to one topic under a producer id that the caller keeps, which Kafka's producer does
 * not allow. It never sends a batch twice by itself: a broker forgets the id of a producer whose
 * records are old, and then takes the batch again. Its methods throw Kafka's exceptions, for {@link
 * Connection#explain}.
 */
public final class BatchWriter implements AutoCloseable {
  private static final long POLL_MILLIS = 20;
  private static final int REQUEST_BYTES = 4 << 20;

  /** Later versions of the request name a topic by its id. */
  private static final short LAST_VERSION_WITH_NAMES = 12;

  /** The batches to send, in order within each partition. */
  public interface Outbox {
    /** Returns the partitions that have a batch to send. */
    Set<Integer> partitions();

    RecordBuffer first(int partition);

    /** Returns the sequence of the first batch's first record. */
    int sequence(int partition);

    /** Takes the first batch out, since it now lies at this offset. */
    void stored(int partition, long offset);

    /** Returns whether bytes may go out now. */
    boolean maySend();

    /** Makes that true again if it is not, or ends the sending by throwing. */
    void renew();
  }

  private final Connection connection;
  private final TopicInfo topic;

  private final int timeoutMillis;
  private final Leaders leaders;
  private final RateLimit.Meter rate;
  private final Queue<ClientResponse> answers = new ArrayDeque<>();

  public BatchWriter(Connection connection, TopicInfo topic) {
    this.connection = connection;
    this.topic = topic;

    // Half, so that a lost request is tried again in time.
    timeoutMillis = Math.toIntExact(connection.timeout().toMillis() / 2);
    leaders =
        connection.reader(
            topic,
            Map.of("request.timeout.ms", timeoutMillis, "send.buffer.bytes", -1),
            Leaders::new,
            Leaders::metrics);
    leaders.topics.add(topic.name());
    rate = connection.writeLimit().writing(leaders.metrics());
  }

  /** Returns an id that no other producer has. Its epoch is 0. */
  public long newProducerId() {
    Deadline deadline = connection.deadline();
    leaders.maySend = () -> true;
    for (boolean asking = false; ; deadline.check()) {
      Node broker = asking ? null : leaders.anyReady().orElse(null);
      if (broker != null) {
        InitProducerIdRequestData request =
            new InitProducerIdRequestData()
                .setTransactionalId(null)
                .setTransactionTimeoutMs(Integer.MAX_VALUE);
        leaders.send(broker, new InitProducerIdRequest.Builder(request), answers::add);
        asking = true;
      }
      leaders.poll(POLL_MILLIS);
      if (!answers.isEmpty()) {
        asking = false;
        if (body(answers.remove()) instanceof InitProducerIdResponse answer
            && !(answer.error().exception() instanceof RetriableException)) {
          answer.error().maybeThrow();
          return answer.data().producerId();
        }
        Pause.of(Duration.ofMillis(POLL_MILLIS));
      }
    }
  }

  /**
   * Sends until the outbox is empty, or a batch may or may not have been stored. Then it returns
   * the reason, with no request left on its way.
   */
  public Optional<KafkaException> send(long producerId, Outbox outbox, Deadline deadline) {
    Map<String, List<Integer>> sending = new HashMap<>();
    KafkaException doubt = null;
    leaders.maySend = outbox::maySend;
    while (!sending.isEmpty() || (doubt == null && !outbox.partitions().isEmpty())) {
      if (!rate.pause().isZero()) {
        deadline.restart();
      } else if (doubt == null) {
        sendRequests(producerId, outbox, sending);
      }
      outbox.renew();
      leaders.poll(POLL_MILLIS);
      while (!answers.isEmpty()) {
        ClientResponse answer = answers.remove();
        sending.remove(answer.destination());
        if (!(body(answer) instanceof ProduceResponse response)) {
          doubt = new NetworkException("a broker did not answer");
          continue;
        }
        for (PartitionProduceResponse result :
            response.data().responses().iterator().next().partitionResponses()) {
          if (result.errorCode() == Errors.NONE.code() && result.baseOffset() >= 0) {
            outbox.stored(result.index(), result.baseOffset());
            deadline.restart();
          } else {
            doubt = doubtOf(result);
          }
        }
      }
      deadline.check();
    }
    if (doubt != null) {
      leaders.refresh();
    }
    return Optional.ofNullable(doubt);
  }

  /**
   * Returns where these partitions' logs end on their leaders, and 0 for the others. That is past
   * what consumers can read while a batch waits for its replicas.
   */
  public long[] logEnds(Set<Integer> partitions, Deadline deadline) {
    long[] ends = new long[topic.partitions()];
    Set<Integer> unknown = new HashSet<>(partitions);
    Set<String> asking = new HashSet<>();
    leaders.maySend = () -> true;
    for (; !unknown.isEmpty() || !asking.isEmpty(); deadline.check()) {
      if (asking.isEmpty()) {
        askForLogEnds(unknown, asking);
      }
      leaders.poll(POLL_MILLIS);
      while (!answers.isEmpty()) {
        ClientResponse answer = answers.remove();
        asking.remove(answer.destination());
        if (body(answer) instanceof OffsetsForLeaderEpochResponse response) {
          for (EpochEndOffset end : response.data().topics().iterator().next().partitions()) {
            Errors error = Errors.forCode(end.errorCode());
            if (!(error.exception() instanceof RetriableException)) {
              error.maybeThrow();
              ends[end.partition()] = end.endOffset();
              unknown.remove(end.partition());
            }
          }
        }
        if (asking.isEmpty() && !unknown.isEmpty()) {
          leaders.refresh();
          Pause.of(Duration.ofMillis(POLL_MILLIS));
          leaders.poll(POLL_MILLIS);
        }
      }
    }
    return ends;
  }

  /** A leader's own epoch ends where its log does. One that tells no epoch cannot be asked. */
  private void askForLogEnds(Set<Integer> unknown, Set<String> asking) {
    Map<Node, OffsetForLeaderTopic> questions = new HashMap<>();
    for (int partition : List.copyOf(unknown)) {
      LeaderAndEpoch known = leaders.of(new TopicPartition(topic.name(), partition));
      if (known.leader.isPresent() && known.epoch.isEmpty()) {
        unknown.remove(partition);
      } else if (known.leader.filter(leaders::isReady).isPresent()) {
        questions
            .computeIfAbsent(
                known.leader.get(), unused -> new OffsetForLeaderTopic().setTopic(topic.name()))
            .partitions()
            .add(
                new OffsetForLeaderPartition()
                    .setPartition(partition)
                    .setCurrentLeaderEpoch(known.epoch.get())
                    .setLeaderEpoch(known.epoch.get()));
      }
    }
    questions.forEach(
        (broker, question) -> {
          var topics = new OffsetForLeaderTopicCollection(List.of(question).iterator());
          leaders.send(
              broker, OffsetsForLeaderEpochRequest.Builder.forConsumer(topics), answers::add);
          asking.add(broker.idString());
        });
  }

  @Override
  public void close() {
    leaders.close();
  }

  /** A request holds one batch for each partition, and a broker gets one request at a time. */
  private void sendRequests(long producerId, Outbox outbox, Map<String, List<Integer>> sending) {
    Map<Node, List<PartitionProduceData>> requests = new HashMap<>();
    Map<Node, Integer> bytes = new HashMap<>();
    Set<Integer> onTheirWay = new HashSet<>();
    sending.values().forEach(onTheirWay::addAll);
    for (int partition : outbox.partitions()) {
      Node broker = leaders.of(new TopicPartition(topic.name(), partition)).leader.orElse(null);
      if (broker != null
          && !onTheirWay.contains(partition)
          && !sending.containsKey(broker.idString())
          && bytes.getOrDefault(broker, 0) < connection.writeLimit().burstBytes(REQUEST_BYTES)
          && leaders.isReady(broker)) {
        MemoryRecords batch =
            outbox.first(partition).toBatch(producerId, outbox.sequence(partition));
        bytes.merge(broker, batch.sizeInBytes(), Integer::sum);
        requests
            .computeIfAbsent(broker, unused -> new ArrayList<>())
            .add(new PartitionProduceData().setIndex(partition).setRecords(batch));
      }
    }
    requests.forEach(
        (broker, batches) -> {
          ProduceRequestData request =
              new ProduceRequestData().setAcks((short) -1).setTimeoutMs(timeoutMillis);
          request
              .topicData()
              .add(
                  new TopicProduceData()
                      .setName(topic.name())
                      .setTopicId(topic.id())
                      .setPartitionData(batches));
          short newest =
              topic.hasId() ? ApiKeys.PRODUCE.latestVersion(false) : LAST_VERSION_WITH_NAMES;
          leaders.send(
              broker,
              new ProduceRequest.Builder(ApiKeys.PRODUCE.oldestVersion(), newest, request),
              answers::add);
          sending.put(
              broker.idString(), batches.stream().map(PartitionProduceData::index).toList());
        });
  }

  private static @Nullable Object body(ClientResponse answer) {
    if (answer.versionMismatch() != null) {
      throw answer.versionMismatch();
    }
    return answer.responseBody();
  }

  /** Throws an error that neither a look at the partition nor a moment's wait can end. */
  private static KafkaException doubtOf(PartitionProduceResponse result) {
    Errors error = Errors.forCode(result.errorCode());
    return switch (error) {
      case NONE -> new KafkaException("a broker took a batch without telling its offset");
      case OUT_OF_ORDER_SEQUENCE_NUMBER,
          DUPLICATE_SEQUENCE_NUMBER,
          UNKNOWN_PRODUCER_ID,
          UNKNOWN_SERVER_ERROR ->
          error.exception();
      default -> {
        if (error.exception() instanceof RetriableException) {
          yield error.exception();
        }
        throw error.exception(result.errorMessage());
      }
    };
  }
}

package dev.kpart.cluster.internal.batches;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.jspecify.annotations.Nullable;

/** How far one partition has been fetched, and from which replica it goes on. */
final class FetchPosition {
  private static final long RETRY_NANOS = Duration.ofMillis(100).toNanos();

  final TopicPartition partition;
  boolean fetching;

  private final Leaders leaders;
  private final Uuid topicId;
  private final long end;
  private long offset;
  private long notBefore = System.nanoTime();

  /** The epoch of the last batch, and of the leader that gave it. */
  private int batchEpoch;

  private Optional<Integer> leaderEpoch = Optional.empty();

  /** The follower that the leader has named, and until when that holds. */
  private Optional<Integer> replica = Optional.empty();

  private long replicaUntil;

  FetchPosition(
      Leaders leaders,
      TopicPartition partition,
      Uuid topicId,
      long offset,
      long end,
      int batchEpoch) {
    this.leaders = leaders;
    this.partition = partition;
    this.topicId = topicId;
    this.offset = offset;
    this.end = end;
    this.batchEpoch = batchEpoch;
  }

  long offsetsLeft() {
    return end - offset;
  }

  /** Returns the broker to ask now; null if none is known, or it is too soon. */
  @Nullable Node broker(long now) {
    if (fetching || now - notBefore < 0) {
      return null;
    }
    Optional<Node> leader = leaders.of(partition).leader;
    return replica
        .filter(id -> now - replicaUntil < 0)
        .flatMap(id -> leaders.follower(partition, id))
        .or(() -> leader)
        .orElse(null);
  }

  FetchRequest.PartitionData question(int bytes) {
    Optional<Integer> epoch = leaders.of(partition).epoch;
    // A new leader is told what was read from the old one, and answers if its own log differs.
    Optional<Integer> lastRead =
        Optional.of(batchEpoch).filter(read -> read >= 0 && !epoch.equals(leaderEpoch));
    return new FetchRequest.PartitionData(
        topicId, offset, FetchRequest.INVALID_LOG_START_OFFSET, bytes, epoch, lastRead);
  }

  /** The partition may have been added again while an answer was on its way. */
  boolean isAt(FetchRequest.PartitionData asked) {
    return offset == asked.fetchOffset && topicId.equals(asked.topicId);
  }

  /** Takes a broker's answer, and returns the batches if it has any. */
  Optional<Fetched> advance(
      FetchRequest.PartitionData asked, FetchResponseData.PartitionData data) {
    Errors error = Errors.forCode(data.errorCode());
    Map<TopicPartition, Long> from = Map.of(partition, offset);
    // A follower's log may start later or end sooner than the leader's.
    if (error == Errors.OFFSET_OUT_OF_RANGE && replica.isEmpty()) {
      throw new OffsetOutOfRangeException(from);
    }
    if (error == Errors.OFFSET_OUT_OF_RANGE || !isServed(error)) {
      retryLater();
      return Optional.empty();
    }
    if (FetchResponse.isPreferredReplica(data)) {
      replica = FetchResponse.preferredReadReplica(data);
      replicaUntil =
          System.nanoTime()
              + Duration.ofMillis(leaders.config().getLong("metadata.max.age.ms")).toNanos();
      return Optional.empty();
    }
    if (FetchResponse.isDivergingEpoch(data)) {
      throw new LogTruncationException(
          from, Map.of(partition, new OffsetAndMetadata(data.divergingEpoch().endOffset())));
    }
    leaderEpoch = asked.currentLeaderEpoch;
    ByteBuffer batches = ((MemoryRecords) FetchResponse.recordsOrFail(data)).buffer().slice();
    int at = 0;
    for (int size; offset < end && (size = BatchHeader.size(batches, at)) > 0; at += size) {
      offset = Math.max(offset, BatchHeader.lastOffset(batches, at) + 1);
      batchEpoch =
          BatchHeader.isOldFormat(batches, at) ? -1 : batches.getInt(at + BatchHeader.LEADER_EPOCH);
    }
    if (offset == asked.fetchOffset) {
      // A follower that lacks what is known to be there may have fallen behind for good.
      replica = replica.filter(id -> end == Long.MAX_VALUE);
      return Optional.empty();
    }
    List<Fetched.Abort> aborted =
        Stream.ofNullable(data.abortedTransactions())
            .flatMap(List::stream)
            .map(abort -> new Fetched.Abort(abort.producerId(), abort.firstOffset()))
            .toList();
    return Optional.of(
        new Fetched(
            partition,
            asked.fetchOffset,
            Math.min(offset, end),
            batchEpoch,
            batches.limit(at),
            aborted));
  }

  /** Returns false for an error that a new leader or a moment's wait may end, and throws others. */
  static boolean isServed(Errors error) {
    // As in Kafka's consumer: a broker that is closing its log answers with an unknown error.
    boolean mayPass =
        error == Errors.UNKNOWN_SERVER_ERROR
            || (error.exception() instanceof RetriableException && error != Errors.CORRUPT_MESSAGE);
    if (!mayPass) {
      error.maybeThrow();
    }
    return !mayPass;
  }

  void retryLater() {
    notBefore = System.nanoTime() + RETRY_NANOS;
    replica = Optional.empty();
    leaders.refresh();
  }
}

package dev.kpart.cluster.internal.grow;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.Retry;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Gives groups an offset where they have none, since a consumer would start at the end there. */
final class MissingOffsets implements AutoCloseable {
  /** A killed run's pending offsets keep consumers from starting for this long. */
  private static final int TRANSACTION_MILLIS = 15_000;

  private final Connection connection;
  private final String transactionalId;
  private @Nullable Boolean mayTransact;
  private @Nullable KafkaProducer<byte[], byte[]> committer;

  MissingOffsets(Connection connection, String topic) {
    this.connection = connection;
    this.transactionalId = "kpart-grow-" + topic;
  }

  /** Kafka takes offsets for a group with members only in a transaction, which may be forbidden. */
  boolean canReach(GrowthSnapshot seen) {
    if (mayTransact == null && seen.orderedGroups().stream().anyMatch(ReadingGroup::hasMembers)) {
      try {
        // Under another id, so as not to fence a run that is further on.
        begin(transactionalId + "-probe").close(Duration.ZERO);
        mayTransact = true;
      } catch (KafkaException e) {
        mayTransact = false;
      }
    }
    return Boolean.TRUE.equals(mayTransact);
  }

  /** From here on, an earlier run that was frozen can no longer set a running group back. */
  void fenceOtherRuns() {
    try {
      if (committer == null && Boolean.TRUE.equals(mayTransact)) {
        committer = begin(transactionalId);
      }
    } catch (KafkaException e) {
      throw connection.explain("use the transactional id " + transactionalId, e);
    }
  }

  /** Returns the groups that got offsets. */
  List<ReadingGroup> give(GrowthSnapshot seen, OptionalInt earlierCount) {
    List<ReadingGroup> given = new ArrayList<>();
    Map<String, Map<TopicPartition, Long>> running = new HashMap<>();
    for (ReadingGroup group : seen.groups()) {
      List<Integer> missing = seen.missingOffsets(group, earlierCount);
      Map<TopicPartition, Long> offsets =
          missing.stream()
              .collect(
                  Collectors.toMap(
                      p -> new TopicPartition(seen.offsets().topic(), p),
                      p -> seen.offsets().starts()[p]));
      if (offsets.isEmpty() || group.hasPendingOffsets()) {
        continue;
      }
      boolean mayRun = seen.canGiveWhileRunning(group, missing);
      // Only a transaction can be fenced, so it is used wherever one is at hand.
      if (!(mayRun && committer != null) && !group.hasMembers() && set(group, offsets)) {
        given.add(group);
      } else if (mayRun && canReach(seen)) {
        running.put(group.group(), offsets);
        given.add(group);
      }
    }
    if (!running.isEmpty()) {
      commit(running);
    }
    return given;
  }

  @SuppressWarnings("removal") // Nothing else commits for a group from outside it.
  private void commit(Map<String, Map<TopicPartition, Long>> offsets) {
    fenceOtherRuns();
    KafkaProducer<byte[], byte[]> producer = Objects.requireNonNull(committer);
    try {
      producer.beginTransaction();
      offsets.forEach(
          (group, its) ->
              producer.sendOffsetsToTransaction(commits(its), new ConsumerGroupMetadata(group)));
      producer.commitTransaction();
    } catch (KafkaException e) {
      throw connection.explain("set the offsets of the running groups", e);
    }
  }

  private KafkaProducer<byte[], byte[]> begin(String id) {
    KafkaProducer<byte[], byte[]> producer =
        connection.producer(
            Map.of("transactional.id", id, "transaction.timeout.ms", TRANSACTION_MILLIS));
    try {
      producer.initTransactions();
      return producer;
    } catch (KafkaException e) {
      producer.close(Duration.ZERO);
      throw e;
    }
  }

  private static Map<TopicPartition, OffsetAndMetadata> commits(Map<TopicPartition, Long> offsets) {
    Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
    offsets.forEach((partition, offset) -> commits.put(partition, new OffsetAndMetadata(offset)));
    return commits;
  }

  @Override
  public void close() {
    if (committer != null) {
      committer.close(Duration.ofSeconds(1));
    }
  }

  private boolean set(ReadingGroup group, Map<TopicPartition, Long> offsets) {
    String what = "set the offsets of group " + group.shown();
    // The group's coordinator may not have heard of the new partitions yet.
    KafkaFuture<Boolean> answer =
        Retry.until(
            connection.timeout(),
            () -> request(group, offsets).thenApply(unused -> true),
            attempt -> !(failure(attempt) instanceof UnknownTopicOrPartitionException));
    Throwable failure = failure(answer);
    if (failure instanceof UnknownMemberIdException
        || failure instanceof GroupNotEmptyException
        || failure instanceof RebalanceInProgressException) {
      return false;
    }
    return connection.await(what, answer);
  }

  private KafkaFuture<Void> request(ReadingGroup group, Map<TopicPartition, Long> offsets) {
    if (group.isShareGroup()) {
      return connection.admin().alterShareGroupOffsets(group.group(), offsets).all();
    }
    return connection.admin().alterConsumerGroupOffsets(group.group(), commits(offsets)).all();
  }

  private @Nullable Throwable failure(Future<?> answer) {
    try {
      answer.get();
      return null;
    } catch (ExecutionException e) {
      return e.getCause();
    } catch (InterruptedException e) {
      throw connection.explain("set the groups' offsets", e);
    }
  }
}

package dev.kpart.cluster.internal.grow;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.internal.Retry;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthSnapshot;
import dev.kpart.internal.grow.Obstacle;
import dev.kpart.internal.grow.OffsetMarks;
import dev.kpart.internal.offsets.PartitionId;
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
  private final OffsetMarks marks = new OffsetMarks();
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
      if (Boolean.TRUE.equals(mayTransact)) {
        close();
        committer = begin(transactionalId);
      }
    } catch (KafkaException e) {
      throw connection.explain("use the transactional id " + transactionalId, e);
    }
  }

  /** Returns the groups that got offsets. */
  List<ReadingGroup> give(GrowthSnapshot seen, OptionalInt earlierCount) {
    List<ReadingGroup> given = new ArrayList<>();
    Map<String, Map<TopicPartition, OffsetAndMetadata>> running = new HashMap<>();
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
        int firstAdded = seen.firstAdded(group, earlierCount);
        Map<TopicPartition, OffsetAndMetadata> marked = new HashMap<>();
        offsets.forEach(
            (p, start) ->
                marked.put(
                    p,
                    new OffsetAndMetadata(
                        start, p.partition() < firstAdded ? "" : OffsetMarks.GIVEN)));
        running.put(group.group(), marked);
        given.add(group);
      }
    }
    commit(running);
    // At once, since any member that gets a partition before this is in doubt.
    sortMarks(seen, given.stream().filter(group -> running.containsKey(group.group())).toList());
    return given;
  }

  /** Returns the members that may have missed their offsets; see {@link OffsetMarks}. */
  List<Obstacle> doubts(GrowthSnapshot seen) {
    // First, since this look may be too old to show a member that the sorting finds.
    List<Obstacle> doubts =
        seen.orderedGroups().stream().flatMap(group -> marks.doubts(group).stream()).toList();
    sortMarks(seen, seen.orderedGroups().stream().filter(marks::hasUnsorted).toList());
    return doubts;
  }

  /** For a run that gives up. Done earlier, this could overwrite the commit that it waits for. */
  void keepDoubts(GrowthSnapshot seen) {
    Map<String, Map<PartitionId, String>> kept = new HashMap<>();
    seen.orderedGroups().forEach(group -> kept.put(group.group(), marks.toKeep(group)));
    setMarks(seen, kept);
  }

  private void sortMarks(GrowthSnapshot seen, List<ReadingGroup> groups) {
    if (groups.isEmpty()) {
      return;
    }
    GroupObserver observer = new GroupObserver(connection);
    Map<String, GroupCommits> commits =
        observer.commits(
            groups.stream().map(ReadingGroup::group).toList(),
            seen.offsets().partitions().stream().map(MissingOffsets::kafka).toList(),
            connection.transactionWait(),
            observer::failForbidden);
    Map<String, Map<PartitionId, String>> cleared = new HashMap<>();
    observer
        .described(groups.stream().map(ReadingGroup::snapshot).toList(), observer::failForbidden)
        .forEach(
            (name, group) ->
                cleared.put(
                    name,
                    marks
                        .sort(group.withCommits(Objects.requireNonNull(commits.get(name))))
                        .stream()
                        .collect(Collectors.toMap(p -> p, p -> ""))));
    setMarks(seen, cleared);
  }

  /** Only on an empty partition is it sure that this sets no group back. */
  private void setMarks(GrowthSnapshot seen, Map<String, Map<PartitionId, String>> byGroup) {
    Map<String, Map<TopicPartition, OffsetAndMetadata>> offsets = new HashMap<>();
    byGroup.forEach(
        (group, its) ->
            its.forEach(
                (p, mark) -> {
                  if (seen.isEmpty(p.partition())) {
                    offsets
                        .computeIfAbsent(group, unused -> new HashMap<>())
                        .put(
                            kafka(p),
                            new OffsetAndMetadata(seen.offsets().starts()[p.partition()], mark));
                  }
                }));
    if (!offsets.isEmpty() && canReach(seen)) {
      commit(offsets);
    }
  }

  private static TopicPartition kafka(PartitionId partition) {
    return new TopicPartition(partition.topic(), partition.partition());
  }

  @SuppressWarnings("removal") // Nothing else commits for a group from outside it.
  private void commit(Map<String, Map<TopicPartition, OffsetAndMetadata>> offsets) {
    if (offsets.isEmpty()) {
      return;
    }
    if (committer == null) {
      fenceOtherRuns();
    }
    KafkaProducer<byte[], byte[]> producer = Objects.requireNonNull(committer);
    try {
      producer.beginTransaction();
      offsets.forEach(
          (group, its) -> producer.sendOffsetsToTransaction(its, new ConsumerGroupMetadata(group)));
      producer.commitTransaction();
    } catch (KafkaException e) {
      throw connection.explain("set the offsets of the running groups", e);
    }
  }

  private KafkaProducer<byte[], byte[]> begin(String id) {
    KafkaProducer<byte[], byte[]> producer =
        connection.producer(
            Map.of(
                "transactional.id",
                id,
                "transaction.timeout.ms",
                TRANSACTION_MILLIS,
                // A coordinator refuses offsets until it has heard of the new partitions.
                "retry.backoff.ms",
                10));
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

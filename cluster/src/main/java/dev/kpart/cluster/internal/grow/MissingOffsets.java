package dev.kpart.cluster.internal.grow;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.Retry;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Gives groups an offset where they have none, since a consumer would start at the end there. */
record MissingOffsets(Connection connection) {

  /** Returns the groups that got offsets. Kafka refuses those that have a member. */
  List<ReadingGroup> give(GrowthSnapshot seen, OptionalInt earlierCount) {
    List<ReadingGroup> given = new ArrayList<>();
    for (ReadingGroup group : seen.groups()) {
      Map<TopicPartition, Long> offsets =
          seen.missingOffsets(group, earlierCount).stream()
              .collect(
                  Collectors.toMap(
                      p -> new TopicPartition(seen.offsets().topic(), p),
                      p -> seen.offsets().starts()[p]));
      if (!offsets.isEmpty() && !group.hasPendingOffsets() && set(group, offsets)) {
        given.add(group);
      }
    }
    return given;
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
    Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
    offsets.forEach((partition, offset) -> commits.put(partition, new OffsetAndMetadata(offset)));
    return connection.admin().alterConsumerGroupOffsets(group.group(), commits).all();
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

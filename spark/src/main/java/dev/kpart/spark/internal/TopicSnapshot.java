package dev.kpart.spark.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.formats.internal.json.Json;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Retry;
import dev.kpart.internal.findings.ReadNotes;
import dev.kpart.internal.table.CommittedEnds;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * A topic as it stands before the job reads it, through the Kafka client that Spark brings.
 *
 * @param startingOffsets in the JSON that Spark's Kafka source takes
 * @param endingOffsets the committed ends; Spark's own "latest" would wait on an open transaction
 */
record TopicSnapshot(Source source, String startingOffsets, String endingOffsets) {

  static TopicSnapshot take(Admin admin, String topic, List<String> groups)
      throws InterruptedException {
    try {
      int count =
          requireNonNull(admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic))
              .partitions()
              .size();
      List<TopicPartition> partitions =
          IntStream.range(0, count).mapToObj(p -> new TopicPartition(topic, p)).toList();
      // Before the end offsets, so that no group seems to have read more than the table holds.
      List<GroupOffsets> positions = new ArrayList<>();
      List<Finding> notes = new ArrayList<>();
      for (String group : groups) {
        positions.add(position(admin, group, partitions, notes));
      }
      long[] written =
          offsets(admin, partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
      CommittedEnds ends =
          CommittedEnds.await(
              written,
              () -> offsets(admin, partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED),
              CommittedEnds.TRANSACTION_WAIT);
      long[] starts =
          offsets(admin, partitions, OffsetSpec.earliest(), IsolationLevel.READ_COMMITTED);
      Config config = config(admin, topic);
      notes.addAll(ReadNotes.openTransaction(ends));
      if (config == null) {
        notes.add(ReadNotes.settingsHidden(topic));
      }
      Source source =
          Source.topic(
                  topic,
                  count,
                  name -> config == null ? null : config.get(name).value(),
                  ReadNotes.partial(null, ends),
                  positions,
                  notes)
              .readTo(ends);
      return new TopicSnapshot(source, json(topic, starts), json(topic, ends.committed()));
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException) {
        throw new BadInputException("Topic " + topic + " does not exist; check its name.", e);
      }
      throw failure(topic, e);
    }
  }

  private static IncompleteException failure(String topic, Exception e) {
    return new IncompleteException(
        "Cannot describe "
            + topic
            + " ("
            + requireNonNullElse(e.getCause(), e).getClass().getSimpleName()
            + "); 'kpart audit --sample 1' with the same flags names the cause.",
        e);
  }

  private static <T> T await(List<TopicPartition> partitions, Future<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException | InterruptedException e) {
      throw failure(partitions.get(0).topic(), e);
    }
  }

  /** Returns null without the permission to see it. */
  private static @Nullable Config config(Admin admin, String topic)
      throws ExecutionException, InterruptedException {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    try {
      return admin.describeConfigs(List.of(resource)).all().get().get(resource);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof AuthorizationException) {
        return null;
      }
      throw e;
    }
  }

  /** Kafka leaves a partition whose commit is pending out of a stable answer. */
  private static GroupOffsets position(
      Admin admin, String group, List<TopicPartition> partitions, List<Finding> notes) {
    List<TopicPartition> pending = new ArrayList<>(partitions);
    Retry.until(
        CommittedEnds.TRANSACTION_WAIT,
        () -> {
          pending.removeAll(commits(admin, group, partitions, true).keySet());
          return pending;
        },
        List::isEmpty);
    if (!pending.isEmpty()) {
      notes.add(ReadNotes.pendingOffsets(group, pending));
    }
    Map<Integer, Long> committed = new HashMap<>();
    commits(admin, group, partitions, false)
        .forEach(
            (partition, offset) -> {
              if (offset != null) {
                committed.put(partition.partition(), offset.offset());
              }
            });
    if (committed.isEmpty() && pending.isEmpty()) {
      throw new BadInputException(
          "Group "
              + group
              + " has no committed offset on "
              + partitions.get(0).topic()
              + "; check its name.");
    }
    return new GroupOffsets(group, committed);
  }

  private static Map<TopicPartition, OffsetAndMetadata> commits(
      Admin admin, String group, List<TopicPartition> partitions, boolean stable) {
    return await(
        partitions,
        admin
            .listConsumerGroupOffsets(
                Map.of(group, new ListConsumerGroupOffsetsSpec().topicPartitions(partitions)),
                new ListConsumerGroupOffsetsOptions().requireStable(stable))
            .partitionsToOffsetAndMetadata(group));
  }

  private static long[] offsets(
      Admin admin, List<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation) {
    long[] offsets = new long[partitions.size()];
    await(
            partitions,
            admin
                .listOffsets(
                    partitions.stream().collect(Collectors.toMap(p -> p, p -> spec)),
                    new ListOffsetsOptions(isolation))
                .all())
        .forEach((partition, found) -> offsets[partition.partition()] = found.offset());
    return offsets;
  }

  private static String json(String topic, long[] offsets) {
    return Json.toString(
        Map.of(
            topic,
            IntStream.range(0, offsets.length)
                .boxed()
                .collect(Collectors.toMap(p -> p, p -> offsets[p]))));
  }
}

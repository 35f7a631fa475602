package dev.kpart.spark.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.formats.internal.json.Json;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.ReadNotes;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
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
      for (String group : groups) {
        positions.add(position(admin, group, topic));
      }
      long[] written =
          offsets(admin, partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
      long[] ends = offsets(admin, partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
      long[] starts =
          offsets(admin, partitions, OffsetSpec.earliest(), IsolationLevel.READ_COMMITTED);
      Config config = config(admin, topic);
      List<Finding> notes = new ArrayList<>(ReadNotes.openTransactions(ends, written));
      if (config == null) {
        notes.add(ReadNotes.settingsHidden(topic));
      }
      Source source =
          Source.topic(
              topic,
              count,
              name -> config == null ? null : config.get(name).value(),
              null,
              positions,
              notes);
      return new TopicSnapshot(source, json(topic, starts), json(topic, ends));
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException) {
        throw new BadInputException("Topic " + topic + " does not exist; check its name.", e);
      }
      throw new IncompleteException(
          "Cannot describe "
              + topic
              + " ("
              + requireNonNull(e.getCause()).getClass().getSimpleName()
              + "); 'kpart audit --sample 1' with the same flags names the cause.",
          e);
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

  private static GroupOffsets position(Admin admin, String group, String topic)
      throws ExecutionException, InterruptedException {
    Map<Integer, Long> committed = new HashMap<>();
    admin
        .listConsumerGroupOffsets(group)
        .partitionsToOffsetAndMetadata()
        .get()
        .forEach(
            (partition, offset) -> {
              if (partition.topic().equals(topic) && offset != null) {
                committed.put(partition.partition(), offset.offset());
              }
            });
    if (committed.isEmpty()) {
      throw new BadInputException(
          "Group " + group + " has no committed offset on " + topic + "; check its name.");
    }
    return new GroupOffsets(group, committed);
  }

  private static long[] offsets(
      Admin admin, List<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation)
      throws ExecutionException, InterruptedException {
    long[] offsets = new long[partitions.size()];
    admin
        .listOffsets(
            partitions.stream().collect(Collectors.toMap(p -> p, p -> spec)),
            new ListOffsetsOptions(isolation))
        .all()
        .get()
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

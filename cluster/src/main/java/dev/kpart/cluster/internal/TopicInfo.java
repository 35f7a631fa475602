package dev.kpart.cluster.internal;

import dev.kpart.Finding;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.Source;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster says of one topic.
 *
 * @param id changes when the topic is deleted and created again
 * @param configs null without the DescribeConfigs permission
 */
public record TopicInfo(
    String name,
    Uuid id,
    int partitions,
    int replicationFactor,
    boolean internal,
    @Nullable Config configs) {

  /** Starts the name of each topic in which a migration keeps its state. */
  public static final String STATE_PREFIX = "_kpart-migrate-";

  public List<TopicPartition> topicPartitions() {
    return IntStream.range(0, partitions).mapToObj(p -> new TopicPartition(name, p)).toList();
  }

  /** A setting's effective value, if it is known. */
  public @Nullable String config(String setting) {
    ConfigEntry entry = configs == null ? null : configs.get(setting);
    return entry == null ? null : entry.value();
  }

  /** Describes a key table that holds this topic, or the part of it that {@code partial} names. */
  public Source source(@Nullable String partial, List<GroupOffsets> groups, List<Finding> notes) {
    return Source.topic(name, partitions, this::config, partial, groups, notes);
  }

  public @Nullable Boolean compacted() {
    return source(null, List.of(), List.of()).compacted();
  }

  public @Nullable Long tombstoneMillis() {
    return source(null, List.of(), List.of()).tombstoneMillis();
  }
}

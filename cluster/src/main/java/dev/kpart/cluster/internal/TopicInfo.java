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
 * @param configs null without the DescribeConfigs permission, or where the cluster lacks that call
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

  /** The same, on a cluster whose topics' names must start with a letter or a digit. */
  public static final String PLAIN_STATE_PREFIX = "kpart-migrate-";

  public List<TopicPartition> topicPartitions() {
    return IntStream.range(0, partitions).mapToObj(p -> new TopicPartition(name, p)).toList();
  }

  /** A setting's effective value, if it is known. */
  public @Nullable String config(String setting) {
    ConfigEntry entry = configs == null ? null : configs.get(setting);
    return entry == null ? null : entry.value();
  }

  /** Returns whether some of its records could be in tiered storage. */
  public boolean mayBeTiered() {
    return configs == null || "true".equals(config("remote.storage.enable"));
  }

  /**
   * Returns whether the cluster gives topics ids. Without one, a re-created topic looks the same.
   */
  public boolean hasId() {
    return !id.equals(Uuid.ZERO_UUID);
  }

  /** Describes a key table that holds this topic, or the part of it that {@code partial} names. */
  public Source source(@Nullable String partial, List<GroupOffsets> groups, List<Finding> notes) {
    return Source.topic(name, partitions, this::config, partial, groups, notes);
  }

  /** The same for all of it, with nothing to say. */
  public Source source() {
    return source(null, List.of(), List.of());
  }

  /** Returns false if that is not known. */
  public boolean isCompacted() {
    return Boolean.TRUE.equals(source().compacted());
  }

  public @Nullable Long tombstoneMillis() {
    return source().tombstoneMillis();
  }
}

package dev.kpart.cluster.internal.groups;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;

/**
 * A group, of any kind, that reads a topic.
 *
 * @param positions its committed offsets on the topic; for a share group, its start offsets
 * @param otherTopics the other topics that it reads, but for its Streams topics
 * @param streamsTopics the changelog and repartition topics that are named after it
 * @param runsStreams whether its protocol or its assignor is that of Kafka Streams, or it commits
 *     as Streams does
 * @param hasMembers whether it has a member, whatever topic that reads
 * @param hasPendingOffsets whether an open transaction is about to commit an offset on the topic
 */
public record ReadingGroup(
    String group,
    GroupType type,
    Map<TopicPartition, Long> positions,
    List<String> otherTopics,
    List<String> streamsTopics,
    boolean runsStreams,
    boolean hasMembers,
    boolean hasPendingOffsets) {
  public boolean isShareGroup() {
    return type == GroupType.SHARE;
  }

  /** Returns its name, with its kind unless that is a consumer group. */
  public String shown() {
    return Groups.shown(group)
        + (isShareGroup()
            ? " (a share group)"
            : type == GroupType.STREAMS ? " (a Streams group)" : "");
  }

  /** Returns the warning that any new partition count needs, if this is a Streams application. */
  public Optional<Finding> streamsWarning() {
    if (streamsTopics.isEmpty() && !runsStreams) {
      return Optional.empty();
    }
    String evidence =
        streamsTopics.isEmpty()
            ? "is a Kafka Streams application"
            : "looks like a Kafka Streams application (it has "
                + Words.list(streamsTopics, 2)
                + ")";
    return Optional.of(
        GroupCode.STREAMS_APPLICATION
            .warning(
                "Group %s %s. Its state belongs to its input's partitions, and Streams refuses to run once a changelog or repartition topic's count no longer matches its input's."
                    .formatted(Groups.shown(group), evidence),
                "Plan to reset the application and rebuild its state.")
            .about(group));
  }
}

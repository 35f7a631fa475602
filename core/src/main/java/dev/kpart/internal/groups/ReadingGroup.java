package dev.kpart.internal.groups;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.offsets.PartitionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A group, of any kind, that reads a topic.
 *
 * @param positions its offsets on the topic
 * @param otherTopics the other topics that it reads, but for its Streams topics
 * @param streamsTopics the internal topics of Kafka Streams that are named after it
 */
public record ReadingGroup(
    GroupSnapshot snapshot,
    Map<PartitionId, Long> positions,
    List<String> otherTopics,
    List<String> streamsTopics) {
  /** Picks a topic's readers from all groups, given the topics that exist. */
  public static List<ReadingGroup> among(
      List<GroupSnapshot> groups, String topic, Set<String> existing) {
    Map<String, List<String>> owned = StreamsApplication.ownTopics(groups, existing);
    List<ReadingGroup> readers = new ArrayList<>();
    for (GroupSnapshot group : groups) {
      if (group.topics().contains(topic)) {
        List<String> own = owned.getOrDefault(group.group(), List.of());
        Map<PartitionId, Long> positions = new HashMap<>(group.commits().positions());
        positions.keySet().removeIf(partition -> !partition.topic().equals(topic));
        List<String> others =
            group.topics().stream()
                .filter(
                    name -> !name.equals(topic) && existing.contains(name) && !own.contains(name))
                .toList();
        readers.add(new ReadingGroup(group, positions, others, own));
      }
    }
    return readers;
  }

  /** Returns it as if it did not read these other topics. */
  public ReadingGroup ignoring(List<String> topics) {
    List<String> others = otherTopics.stream().filter(other -> !topics.contains(other)).toList();
    return new ReadingGroup(snapshot, positions, others, streamsTopics);
  }

  public String group() {
    return snapshot.group();
  }

  public String shown() {
    return snapshot.shown();
  }

  public boolean isShareGroup() {
    return snapshot.kind() == GroupSnapshot.Kind.SHARE;
  }

  /** Returns whether it has a member, whatever topic that reads. */
  public boolean hasMembers() {
    return snapshot.hasMembers();
  }

  /** Returns whether an open transaction is about to commit an offset on the topic. */
  public boolean hasPendingOffsets() {
    return !snapshot.commits().pending().isEmpty();
  }

  /** Returns the warning that any new partition count needs, if this is a Streams application. */
  public Optional<Finding> streamsWarning() {
    if (streamsTopics.isEmpty() && !snapshot.runsStreams()) {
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
                    .formatted(GroupNotes.shown(group()), evidence),
                "Plan to reset the application and rebuild its state.")
            .about(group()));
  }
}

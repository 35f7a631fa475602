package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.groups.ReadingGroup;
import dev.kpart.internal.Words;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.grow.GrowCode;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** Words what a growth in place did, and what went wrong with it. */
final class OutcomeFindings {

  private static final int MOST_NAMED = 5;
  private static final String DRAIN =
      "Keep every producer stopped, and run the consumers until each group has caught up.";

  private OutcomeFindings() {}

  static Finding offsetsGiven(List<ReadingGroup> groups) {
    return GrowCode.OFFSETS_GIVEN.info(
        "%s from the beginning of each partition where %s had no offset: %s."
            .formatted(
                Words.count(groups.size(), "group", "now starts", "now start"),
                groups.size() == 1 ? "it" : "they",
                Words.list(groups.stream().map(ReadingGroup::shown).toList(), MOST_NAMED)),
        null);
  }

  static Finding written(List<Integer> partitions) {
    return GrowCode.WRITTEN_DURING_GROWTH.error(
        "A producer wrote to %s while the partitions were being added. It may go on with the old count for 5 min, so its records can be read after newer ones."
            .formatted(Obstacle.named(partitions)),
        "Find that producer and stop it. " + DRAIN);
  }

  static Finding behind(ReadingGroup group) {
    return GrowCode.GROUP_LAG
        .error(
            "Group %s has changed its offsets meanwhile, and can read a moved key's new records before its old ones."
                .formatted(group.shown()),
            DRAIN)
        .about(group.group());
  }

  static Finding withoutOffsets(ReadingGroup group, List<TopicPartition> partitions) {
    return GrowCode.GROUP_MAY_SKIP
        .error(
            "Group %s became active meanwhile and got no offset on %s, so it could skip the first records there."
                .formatted(group.shown(), named(partitions)),
            "Stop its consumers, and keep the producers stopped.")
        .about(group.group());
  }

  static Finding shareGroupMaySkip(ReadingGroup group, List<TopicPartition> partitions) {
    return GrowCode.GROUP_MAY_SKIP
        .warning(
            "Group %s has no offset on %s, where there are records, and could skip them."
                .formatted(group.shown(), named(partitions)),
            "If it should read them, set its offsets with kafka-share-groups --reset-offsets.")
        .about(group.group());
  }

  static Finding unreadMovedKeys(long records, ForecastAssumptions assumptions) {
    return GrowCode.UNREAD_MOVED_KEYS.error(
        "At least %s unread or newly written, and outside the partition that %s gives at %s. Newer records of the same keys can be read first."
            .formatted(
                Words.count(records, "record", "is", "are"),
                assumptions.scheme(),
                Words.count(assumptions.partitions(), "partition")),
        DRAIN
            + (assumptions.schemeKnown()
                ? ""
                : " If the producers use another scheme, name it with --scheme."));
  }

  private static String named(List<TopicPartition> partitions) {
    return Obstacle.named(partitions.stream().map(TopicPartition::partition).toList());
  }
}

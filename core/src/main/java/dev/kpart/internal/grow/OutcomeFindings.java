package dev.kpart.internal.grow;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.groups.ReadingGroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What a growth in place did, and what went wrong with it. */
public final class OutcomeFindings {

  private static final int MOST_NAMED = 5;
  private static final String DRAIN =
      "Keep every producer stopped, and run the consumers until each group has caught up.";

  private OutcomeFindings() {}

  /** Returns the groups that lack offsets even now. */
  public static List<Finding> stillMissing(GrowthSnapshot seen, OptionalInt earlierCount) {
    List<Finding> findings = new ArrayList<>();
    for (ReadingGroup group : seen.groups()) {
      List<Integer> missing = seen.missingOffsets(group, earlierCount);
      if (!missing.isEmpty()) {
        findings.add(withoutOffsets(group, missing));
      } else if (group.isShareGroup()
          && earlierCount.isEmpty()
          && !seen.withoutOffset(group).isEmpty()) {
        findings.add(shareGroupMaySkip(group, seen.withoutOffset(group)));
      }
    }
    return findings;
  }

  /** Kafka cannot add partitions on a condition, so what was true before is checked again after. */
  public static List<Finding> changes(
      GrowthSnapshot before, GrowthSnapshot after, Function<ReadingGroup, List<Integer>> unread) {
    long[] ends = after.offsets().written();
    long[] expected = Arrays.copyOf(before.offsets().written(), ends.length);
    List<Integer> written =
        IntStream.range(0, ends.length).filter(p -> ends[p] != expected[p]).boxed().toList();
    if (!written.isEmpty()) {
      return List.of(written(written));
    }
    return after.orderedGroups().stream()
        .filter(group -> group.hasPendingOffsets() || !unread.apply(group).isEmpty())
        .map(OutcomeFindings::behind)
        .toList();
  }

  public static Finding offsetsGiven(List<ReadingGroup> groups) {
    return GrowCode.OFFSETS_GIVEN.info(
        "%s from the beginning of each partition where %s had no offset: %s."
            .formatted(
                Words.count(groups.size(), "group", "now starts", "now start"),
                groups.size() == 1 ? "it" : "they",
                Words.list(groups.stream().map(ReadingGroup::shown).toList(), MOST_NAMED)),
        null);
  }

  private static Finding written(List<Integer> partitions) {
    return GrowCode.WRITTEN_DURING_GROWTH.error(
        "A producer wrote to %s while the partitions were being added. It may go on with the old count for 5 min, so its records can be read after newer ones."
            .formatted(Obstacle.named(partitions)),
        "Find that producer and stop it. " + DRAIN);
  }

  private static Finding behind(ReadingGroup group) {
    return GrowCode.GROUP_LAG
        .error(
            "Group %s has changed its offsets meanwhile, and can read a moved key's new records before its old ones."
                .formatted(group.shown()),
            DRAIN)
        .about(group.group());
  }

  private static Finding withoutOffsets(ReadingGroup group, List<Integer> partitions) {
    return GrowCode.GROUP_MAY_SKIP
        .error(
            "Group %s became active meanwhile and got no offset on %s, so it could skip the first records there."
                .formatted(group.shown(), Obstacle.named(partitions)),
            "Stop its consumers, and keep the producers stopped.")
        .about(group.group());
  }

  private static Finding shareGroupMaySkip(ReadingGroup group, List<Integer> partitions) {
    return GrowCode.GROUP_MAY_SKIP
        .warning(
            "Group %s has no offset on %s, where there are records, and could skip them."
                .formatted(group.shown(), Obstacle.named(partitions)),
            "If it should read them, set its offsets with kafka-share-groups --reset-offsets.")
        .about(group.group());
  }

  public static Finding unreadMovedKeys(long records, ForecastAssumptions assumptions) {
    return GrowCode.UNREAD_MOVED_KEYS.error(
        "At least %s unread or newly written, and outside the partition that %s gives at %s. Newer records of the same keys can be read first."
            .formatted(
                Words.count(records, "record", "is", "are"),
                assumptions.scheme(),
                Words.count(assumptions.partitions(), "partition")),
        assumptions.schemeKnown()
            ? DRAIN
            : Prose.of(
                "%s If the producers use another scheme, name it with %s.", DRAIN, Flag.SCHEME));
  }
}

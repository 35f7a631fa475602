package dev.kpart.internal.grow;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.internal.handover.Hold;
import java.time.Duration;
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
    List<String> names = groups.stream().map(ReadingGroup::shown).distinct().toList();
    return GrowCode.OFFSETS_GIVEN.info(
        "%s from the beginning of each partition where %s had no offset: %s."
            .formatted(
                Words.count(names.size(), "group", "now starts", "now start"),
                names.size() == 1 ? "it" : "they",
                Words.list(names, MOST_NAMED)),
        null);
  }

  public static Finding handedOver(List<String> topics, Hold hold, Duration held) {
    return GrowCode.HANDED_OVER.info(
        "Sends to %s were held for %s, and go on over %s%s."
            .formatted(
                Words.list(topics, MOST_NAMED),
                Words.duration(held.toMillis()),
                Words.count(hold.to, "partition"),
                hold.scheme == null ? "" : " by " + hold.scheme),
        hold.scheme == null
            ? null
            : "Set that scheme in every producer: as kpart.scheme where it has the plug-in, and"
                + " before you start it where it has not.");
  }

  /** Takes one of {@link OffsetMarks}' doubts, which a wait has not settled. */
  public static Finding mayReset(Obstacle doubt) {
    return GrowCode.GROUP_MAY_SKIP.error(
        "The partitions are there, but " + doubt.state() + ".",
        Prose.of("Keep the producers stopped. %s", doubt.remedy()));
  }

  public static Finding uncertified() {
    return GrowCode.GROWTH_NOT_RECORDED.info(
        "The growth could not be recorded in "
            + HandoverProtocol.COMMANDS
            + ", so 'kpart check' will report it like any other.",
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

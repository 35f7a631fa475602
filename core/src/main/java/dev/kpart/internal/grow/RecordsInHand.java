package dev.kpart.internal.grow;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.ReadingGroup;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * The time that running consumers get after their last commit. By default librdkafka, and Java on
 * the KIP-848 protocol, can commit records that the application is still handling, and no broker
 * shows when it is done.
 */
public final class RecordsInHand {
  private RecordsInHand() {}

  /** Returns how long to wait once the groups have drained, given the longest hold. */
  public static Duration time(Collection<GrowthSnapshot> looks, Duration hold) {
    return running(looks).isEmpty() ? Duration.ZERO : hold.dividedBy(5);
  }

  /** Returns what a growth could not see of the groups that were running; nothing if none was. */
  public static List<Finding> unseen(Collection<GrowthSnapshot> looks, Duration hold) {
    List<String> groups = running(looks);
    return groups.isEmpty()
        ? List.of()
        : List.of(
            GrowCode.RECORDS_IN_HAND.info(
                "%s committed every record, and had %s more. Whether all were handled by then cannot be told: librdkafka, and Java on the KIP-848 protocol, can commit first."
                    .formatted(Words.list(groups, 5), Words.duration(time(looks, hold).toMillis())),
                null));
  }

  /** Returns the words that a plan adds about that time; none if there is none. */
  static Prose advice(Duration time) {
    return time.isZero()
        ? Prose.of("")
        : Prose.of(
            " Some clients commit records that they are still handling, and get %s to finish"
                + " them. If that is too little, %s or have them commit afterwards.",
            Words.duration(time.toMillis()), Flag.MAX_HOLD.after("raise"));
  }

  private static List<String> running(Collection<GrowthSnapshot> looks) {
    return looks.stream()
        .flatMap(seen -> seen.orderedGroups().stream())
        .filter(ReadingGroup::hasMembers)
        .map(ReadingGroup::shown)
        .distinct()
        .sorted()
        .toList();
  }
}

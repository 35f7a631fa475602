package dev.kpart.internal.lag;

import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.lag.LagReport.NextRecord;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A partition on which records waited all along, and whose committed offset did not move.
 *
 * @param next null if it could not be read
 * @param age how long ago the next record was stamped
 */
record Stall(
    ObservedPartition partition,
    Reason reason,
    @Nullable GroupMember owner,
    @Nullable NextRecord next,
    @Nullable Duration age) {
  enum Reason {
    /** No member owns it. */
    UNOWNED,
    /** Its member went on committing newer records of other partitions. */
    PASSED_OVER,
    /** Its member committed nothing, while others committed again and again. */
    MEMBER_SILENT,
    /** Nobody committed, for longer than any usual interval. */
    GROUP_SILENT,
    /** Its owners left one after another. */
    OUTLIVES_OWNERS,
    /** Its member is working through a backlog on other partitions. */
    AWAITING_TURN,
    /** Rare commits would look the same, but the record has waited for long. */
    OVERDUE,
    /** Rare commits would look the same. */
    UNDECIDED
  }

  static Stall of(ObservedGroup group, ObservedPartition p, Reason reason, NextRecords next) {
    return new Stall(p, reason, group.owner(p), next.of(p).orElse(null), next.age(group, p));
  }

  boolean isStuck() {
    return reason == Reason.PASSED_OVER
        || reason == Reason.MEMBER_SILENT
        || reason == Reason.GROUP_SILENT;
  }
}

package dev.kpart.internal.lag;

import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.lag.LagReport.NextRecord;
import dev.kpart.internal.lag.LagReport.State;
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
    UNOWNED(State.UNOWNED),
    /** Its member went on committing newer records of other partitions. */
    PASSED_OVER(State.STUCK),
    /** Its member committed nothing, while others committed again and again. */
    MEMBER_SILENT(State.STUCK),
    /** Nobody committed, for longer than any usual interval. */
    GROUP_SILENT(State.STUCK),
    /** Its owners left one after another. */
    OUTLIVES_OWNERS(State.STUCK),
    /** Its member is working through a backlog on other partitions. */
    AWAITING_TURN(State.BEHIND),
    /** Rare commits would look the same, but the record has waited for long. */
    OVERDUE(State.CANNOT_TELL),
    /** Rare commits would look the same. */
    UNDECIDED(State.CANNOT_TELL);

    final State state;

    Reason(State state) {
      this.state = state;
    }
  }

  static Stall of(ObservedGroup group, ObservedPartition p, Reason reason, NextRecords next) {
    return new Stall(p, reason, group.owner(p), next.of(p).orElse(null), next.age(group, p));
  }
}

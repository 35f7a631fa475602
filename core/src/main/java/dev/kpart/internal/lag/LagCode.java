package dev.kpart.internal.lag;

import dev.kpart.internal.report.FindingCode;

/** What lag can find. */
public enum LagCode implements FindingCode {
  STUCK("A partition's committed offset does not move, though a commit was due."),
  MAYBE_STUCK("Records have waited long for a commit, but the group may only commit rarely."),
  OFFSET_OUT_OF_RANGE("A committed offset lies past the end of its partition."),
  RECORDS_EXPIRED("Records were deleted before the group had read them."),
  RETENTION_NEAR("Retention will soon delete records that the group has not read."),
  UNSTABLE("A group rebalances again and again."),
  OFFSETS_UNSEEN("The offsets of some of a group's partitions could not be had."),
  NO_COMMIT_SEEN("The observation was too short to tell rare commits from a stuck consumer."),
  NO_CONSUMER("A group has lag and no members."),
  SLOW_MEMBER("A member that is behind reads much less than the others do."),
  UNEVEN_ASSIGNMENT("Members that are behind are sent far more than members that keep up."),
  BUSY_PARTITION(
      "One partition gets far more than the others, and no key is seen to be the reason."),
  TOO_FEW_CONSUMERS("The members read as fast as they can, and it is not enough."),
  CATCHING_UP("Members are gaining on an earlier backlog."),
  REBALANCING("The group rebalanced while it was watched."),
  OFFSETS_WENT_BACK("A committed offset went back while it was watched."),
  SELF_ASSIGNED("A group commits on partitions that no member owns, so its readers are unknown.");

  private final String meaning;

  LagCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}

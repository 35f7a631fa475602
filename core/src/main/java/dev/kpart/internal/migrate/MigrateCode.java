package dev.kpart.internal.migrate;

import dev.kpart.internal.report.FindingCode;

/** What a migration can find. */
public enum MigrateCode implements FindingCode {
  VERIFICATION_FAILED("The target does not hold what was copied to it."),
  LATE_RECORDS("The source has committed records that came after the migration was done."),
  WRITTEN_SINCE("Something has been written to the source since the migration was done."),
  COPIES_DROPPED("The target has dropped copied records since it was verified."),
  ABORTED_RECORDS("An interrupted run of an earlier release left aborted records in the target."),
  UNTIMED_RECORDS("Records without a timestamp get the time of the migration's start."),
  SOURCE_ACTIVE("The source is still being written."),
  SOURCE_EXPIRES("The source drops its oldest records, which may overtake the copy."),
  TOMBSTONE_DEADLINE("The next run must come before the source's tombstones expire."),
  SCHEME_CHANGES("The target is laid out for another scheme than the source's."),
  GROUP_ACTIVE("A named group still has members."),
  PRECOPY_HELD("A precopy stops at a group's offsets."),
  UNNAMED_GROUPS("Groups read the source but were not named, and so do not move."),
  UNMOVABLE_GROUPS("Share groups or Streams-protocol groups read the source, and cannot be moved."),
  ALREADY_REORDERED("A group has already read keys out of order in the source."),
  COMMIT_METADATA(
      "A group's commit metadata may describe the source's partitions, and stays behind."),
  STALE_VALUE_RISK("The target is compacted, and the order of some keys cannot be known."),
  STREAMS_TOPIC("The source is a topic of Kafka Streams, which would not read the target's name."),
  SETTING_NOT_HELD("The cluster refuses an override that the copy can go without."),
  SETTING_LEFT_OFF("A setting of the target was not restored."),
  MESSAGE_FORMAT("The target has a newer message format than the source."),
  NO_TOPIC_IDS("The cluster gives topics no ids, so a re-created one is harder to notice."),
  CATCH_UP_REFUSED("A catch-up to a compacted target needs a choice, or cannot be made."),
  OVERTAKEN_KEYS("The target has received some keys of the late records since the cut-over."),
  LATE_RECORDS_SKIPPED("Late records of overtaken keys were left out, as the user chose."),
  SCHEMA_IDS("Records carry schema ids, which the other cluster's registry may not share."),
  REKEYED("Records get another key in the target."),
  COMPACTED_UNDER_NEW_KEY(
      "What compaction would remove from the target, once records have their new keys.");

  private final String meaning;

  MigrateCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}

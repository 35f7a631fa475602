package dev.kpart.internal.table;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import java.util.List;

/** What any reader of a live topic must tell the user about what it could not see. */
public final class ReadNotes {
  private ReadNotes() {}

  public static Finding pendingOffsets(String group, List<?> partitions) {
    return Finding.warning(
        "offsets-pending",
        "Group "
            + Key.of(group).quoted()
            + " has offsets pending in an open transaction, on "
            + Words.list(partitions, 5)
            + ". Its earlier offsets are used, so it may have read further.",
        "Run this again once the transaction has ended.");
  }

  public static Finding throttled() {
    return Finding.info(
        "throttled",
        "A broker's quota throttled kpart. That only makes it slower.",
        "To stay below the quota, set --max-rate.");
  }

  public static Finding settingsHidden(String topic) {
    return Finding.info(
        "configs-skipped",
        "Cannot tell whether "
            + topic
            + " is compacted: this principal lacks DescribeConfigs on it, or the cluster does not"
            + " offer that call.",
        null);
  }
}

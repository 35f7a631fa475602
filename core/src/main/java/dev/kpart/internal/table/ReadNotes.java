package dev.kpart.internal.table;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.util.List;
import java.util.stream.IntStream;

/** What any reader of a live topic must tell the user about what it could not see. */
public final class ReadNotes {
  private ReadNotes() {}

  /**
   * Returns the note, if any, for a read that stops at the committed ends of partitions written
   * further.
   */
  public static List<Finding> openTransactions(long[] committedEnds, long[] writtenEnds) {
    int[] held =
        IntStream.range(0, writtenEnds.length)
            .filter(p -> writtenEnds[p] > committedEnds[p])
            .toArray();
    if (held.length == 0) {
      return List.of();
    }
    long hidden = IntStream.of(held).mapToLong(p -> writtenEnds[p] - committedEnds[p]).sum();
    String partitions = Words.list(IntStream.of(held).mapToObj(p -> "p" + p).toList(), 5);
    return List.of(
        Finding.warning(
            "open-transaction",
            "An open transaction holds back up to "
                + Words.count(hidden, "record")
                + " at the end of "
                + partitions
                + ", not read here.",
            "Run this again once it has ended."));
  }

  public static Finding settingsHidden(String topic) {
    return Finding.info(
        "configs-skipped",
        "Cannot tell whether "
            + topic
            + " is compacted: this principal lacks DescribeConfigs on it.",
        null);
  }
}

package dev.kpart.internal.report;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.CommittedEnds;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What any reader of a live topic must tell the user about what it could not see. */
public final class ReadNotes {

  private ReadNotes() {}

  public static Finding throttled() {
    return ReadCode.THROTTLED.info(
        "A broker's quota throttled kpart. That only makes it slower.",
        Prose.of("To stay below the quota, %s.", Flag.MAX_RATE.after("set")));
  }

  public static Finding settingsHidden(String topic) {
    return ReadCode.CONFIGS_SKIPPED.info(
        "Cannot tell whether "
            + topic
            + " is compacted: this principal lacks DescribeConfigs on it, or the cluster does not"
            + " offer that call.",
        null);
  }

  /** Adds what is hidden to the description of a read, which is null for a whole topic. */
  public static @Nullable String partial(@Nullable String range, CommittedEnds ends) {
    if (ends.hidden() == 0) {
      return range;
    }
    return (range == null ? "" : range + ", ")
        + "without up to "
        + Words.count(ends.hidden(), "record")
        + " behind an open transaction";
  }

  public static List<Finding> openTransaction(CommittedEnds ends) {
    if (ends.hidden() == 0) {
      return List.of();
    }
    String partitions = Words.partitions(ends.heldPartitions().boxed().toList(), 5);
    return List.of(
        ReadCode.OPEN_TRANSACTION.warning(
            "An open transaction holds back up to %s at the end of %s, not read here."
                .formatted(Words.count(ends.hidden(), "record"), partitions),
            "Run this again once it has ended. If it never does, 'kafka-transactions.sh"
                + " find-hanging' shows its producer."));
  }

  /** Returns what the reader had to say, and which part it read if that was not all. */
  public static List<Finding> of(Source source, String name, String consequence) {
    List<Finding> notes = new ArrayList<>(source.notes());
    if (source.partial() != null) {
      notes.add(
          ReadCode.PARTIAL
              .info(
                  "Only part of %s was read (%s)%s.".formatted(name, source.partial(), consequence),
                  null)
              .about(source.name()));
    }
    return notes;
  }
}

package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Says what split keys do to a compacted topic. */
final class CompactionFindings {
  private CompactionFindings() {}

  /** Where the topic's settings are unknown, tombstones show that it is used as a table. */
  static boolean applies(Writers writers) {
    return Objects.requireNonNullElse(writers.source.compacted(), writers.census.tombstones > 0);
  }

  static List<Finding> list(Writers writers, Damage damage) {
    Source source = writers.source;
    String topic = source.kind() == Source.Kind.TOPIC ? Words.shellWord(source.name()) : "TOPIC";
    Long tombstoneMillis = source.tombstoneMillis();
    String expiry =
        "Tombstones expire (delete.retention.ms"
            + (tombstoneMillis == null ? "" : ": " + Words.duration(tombstoneMillis))
            + ") and take the evidence with them";
    List<Finding> findings = new ArrayList<>();
    if (damage.zombies > 0) {
      String message =
          Words.count(damage.zombies, "deleted key", "still has", "still have")
              + " a value in another partition, such as "
              + damage.zombieExample.items().get(0)
              + ". A reader that rebuilds its state can bring them back.";
      findings.add(
          applies(writers)
              ? Finding.error(
                  "zombie-keys",
                  message,
                  expiry
                      + ", so save the list now with --keys-out. Deleting again does not help; the"
                      + " old partition needs the tombstone:\n"
                      + "  kpart repair -t "
                      + topic)
              : Finding.warning(
                  "zombie-keys",
                  message + " The topic is not compacted, so those values go with retention.",
                  null));
    }
    if (applies(writers) && damage.staleTwins > 0) {
      findings.add(
          Finding.error(
              "stale-twins",
              Words.count(damage.staleTwins, "updated key", "keeps", "keep")
                  + " an older value in another partition. Compaction never removes it, and a"
                  + " rebuild may end with it.",
              "Copy the topic with 'kpart migrate', which puts each key's records in one partition,"
                  + " in order."));
    }
    if (applies(writers) && damage.stranded > 0) {
      findings.add(
          Finding.warning(
              "stranded-values",
              Words.count(damage.stranded, "key", "has", "have")
                  + " a value in a partition that the current writer does not use for it, where no"
                  + " update or delete will reach it. "
                  + expiry
                  + ": some of these keys may have been deleted already.",
              null));
    }
    return findings;
  }
}

package dev.kpart.cluster.internal.repair;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.repair.RepairCode;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.List;

/** What a repair has to say beyond its counts. */
final class RepairFindings {
  private RepairFindings() {}

  static List<Finding> of(TopicInfo topic, Source source, RepairableKeys found, long recreated) {
    List<Finding> findings = new ArrayList<>();
    String migrate =
        "\n  kpart migrate -t %s --to-topic NEW -n %s --scheme %s"
            .formatted(
                topic.name(),
                topic.partitions(),
                found.current == null ? "SCHEME" : found.current.scheme());
    if (recreated > 0) {
      findings.add(
          RepairCode.RECREATED_KEYS.error(
              Words.count(recreated, "key", "was", "were")
                  + " created again during the repair. A reader that gets the tombstone last"
                  + " deletes the new value.",
              "Write the current value of each again; --keys-out lists them all."));
    }
    if (found.doubtfulKeys > 0) {
      findings.add(
          AuditCode.DOUBTFUL_KEYS
              .warning(
                  Words.count(found.doubtfulKeys, "key", "has", "have")
                      + " a tombstone in one partition and a value in another, but may be live: "
                      + (found.current != null
                          ? "the newest record is not in the current writer's partition."
                          : "no single current writer could be named."),
                  "Nothing is written for them. A copy puts each key's records together in time"
                      + " order, where compaction settles them:"
                      + migrate)
              .about("deletion"));
    }
    if (found.staleTwins > 0) {
      findings.add(
          AuditCode.STALE_TWINS.warning(
              Words.count(found.staleTwins, "live key", "has", "have")
                  + " an older value in another partition. A tombstone there would make readers"
                  + " delete the key.",
              "Merge each key's records in a new topic:" + migrate));
    }
    findings.addAll(source.notes());
    return findings;
  }
}

package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyDisplay;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words how records and keys are spread. */
public final class LoadFindings {
  private LoadFindings() {}

  static @Nullable Finding of(Fact fact, KeyDisplay display) {
    if (fact instanceof Fact.HotKeys hot) {
      List<String> keys =
          hot.keys().stream()
              .map(
                  key ->
                      display.of(key.key()).quoted()
                          + " has "
                          + Words.finePercent((double) key.records() / hot.records()))
              .toList();
      return AuditCode.HOT_KEY
          .warning(
              "Hot %s: %s of the records; a partition's fair share is %s."
                  .formatted(
                      keys.size() == 1 ? "key" : "keys",
                      Words.list(keys),
                      Words.finePercent(1.0 / hot.partitions())),
              "'kpart skew' shows whether another count would help.")
          .about(hot.keys().get(0).key());
    }
    if (fact instanceof Fact.NullKeys unkeyed) {
      long count = unkeyed.nullKeys();
      return AuditCode.NULL_KEYS.warning(
          "%s (%s) %s no key, and so no order across partitions."
              .formatted(
                  Words.count(count, "record"),
                  Words.percent((double) count / unkeyed.records()),
                  count == 1 ? "has" : "have"),
          null);
    }
    if (fact instanceof Fact.KeysNeverRepeat unique) {
      String message =
          "None of the %s has a second record here, so nothing about order is shown."
              .formatted(Words.count(unique.keys(), "key"));
      String fix = "If a key holds a time or a sequence number, move that to the value.";
      return unique.compacted() && !unique.maybeCompactedAway()
          ? AuditCode.KEYS_NEVER_REPEAT.warning(
              message + " The topic is compacted, but compaction removes nothing.", fix)
          : AuditCode.KEYS_NEVER_REPEAT.info(
              message
                  + " "
                  + (unique.compacted() ? "Compaction may have removed the earlier ones." : fix),
              null);
    }
    return fact instanceof Fact.UnusedPartitions unused ? unusedPartitions(unused) : null;
  }

  public static Finding unusedPartitions(Fact.UnusedPartitions fact) {
    String message =
        "%s of the %s partitions hold no record: %s."
            .formatted(
                fact.unused().size(),
                fact.partitions(),
                Words.list(fact.unused().stream().map(p -> "p" + p).toList(), 8));
    return AuditCode.UNUSED_PARTITIONS.warning(
        message
            + (fact.onlyTheFirst()
                ? " Only the first %s are used. Likely causes are a producer with a fixed count, a growth that it has not noticed, and Flink's fixed partitioner with that many subtasks."
                    .formatted(fact.partitions() - fact.unused().size())
                : ""),
        null);
  }
}

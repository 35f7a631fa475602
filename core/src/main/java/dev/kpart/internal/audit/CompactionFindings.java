package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;
import org.jspecify.annotations.Nullable;

/** Words what split keys do to a compacted topic. */
final class CompactionFindings {
  private CompactionFindings() {}

  static @Nullable Finding of(Fact fact, AuditFacts audit) {
    Source source = audit.writers.source;
    Long millis = source.tombstoneMillis();
    String expiry =
        "Tombstones expire (delete.retention.ms%s) and take the evidence with them"
            .formatted(millis == null ? "" : ": " + Words.duration(millis));
    if (fact instanceof Fact.ZombieKeys zombies) {
      String message =
          "%s a value in another partition, such as %s. A reader that rebuilds its state can bring them back."
              .formatted(
                  Words.count(zombies.keys(), "deleted key", "still has", "still have"),
                  zombies.example());
      String topic = source.kind() == Source.Kind.TOPIC ? Words.shellWord(source.name()) : "TOPIC";
      return audit.isCompacted()
          ? AuditCode.ZOMBIE_KEYS.error(
              message,
              expiry
                  + ", so save the list now with --keys-out. Deleting again does not help; the old"
                  + " partition needs the tombstone:\n"
                  + "  kpart repair -t "
                  + topic)
          : AuditCode.ZOMBIE_KEYS.warning(
              message + " The topic is not compacted, so those values go with retention.", null);
    }
    if (fact instanceof Fact.StaleTwins twins) {
      return AuditCode.STALE_TWINS.error(
          Words.count(twins.keys(), "updated key", "keeps", "keep")
              + " an older value in another partition. Compaction never removes it, and a rebuild"
              + " may end with it.",
          "Copy the topic with 'kpart migrate', which puts each key's records in one partition, in"
              + " order.");
    }
    if (fact instanceof Fact.StrandedValues stranded) {
      return AuditCode.STRANDED_VALUES.warning(
          "%s a value in a partition that the current writer does not use for it, where no update or delete will reach it. %s: some of these keys may have been deleted already."
              .formatted(Words.count(stranded.keys(), "key", "has", "have"), expiry),
          null);
    }
    return null;
  }
}

package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;

/** Deleted keys still have a value in another partition. */
public record ZombieKeys(long keys, Key example, boolean compacted, Source source) implements Fact {

  @Override
  public Finding finding() {
    String message =
        "%s a value in another partition, such as %s. A reader that rebuilds its state can bring them back."
            .formatted(Words.count(keys, "deleted key", "still has", "still have"), example);
    String topic = source.kind() == Source.Kind.TOPIC ? source.name() : "TOPIC";
    return compacted
        ? AuditCode.ZOMBIE_KEYS.error(
            message,
            Prose.of(
                "%s, so save the list now with %s. Deleting again does not help; the old partition"
                    + " needs the tombstone:\n"
                    + "  %s",
                expiry(source), Flag.KEYS_OUT, NextStep.run("repair").with(Flag.TOPIC, topic)))
        : AuditCode.ZOMBIE_KEYS.warning(
            message + " The topic is not compacted, so those values go with retention.", null);
  }

  static String expiry(Source source) {
    Long millis = source.tombstoneMillis();
    return "Tombstones expire (delete.retention.ms%s) and take the evidence with them"
        .formatted(millis == null ? "" : ": " + Words.duration(millis));
  }
}

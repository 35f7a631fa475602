package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;

/** No key has two records; {@code maybeCompactedAway} if compaction may have removed some. */
public record KeysNeverRepeat(long keys, boolean compacted, boolean maybeCompactedAway)
    implements Fact {

  @Override
  public Finding finding() {
    String message =
        "None of the %s has a second record here, so nothing about order is shown."
            .formatted(Words.count(keys, "key"));
    String fix = "If a key holds a time or a sequence number, move that to the value.";
    return compacted && !maybeCompactedAway
        ? AuditCode.KEYS_NEVER_REPEAT.warning(
            message + " The topic is compacted, but compaction removes nothing.", fix)
        : AuditCode.KEYS_NEVER_REPEAT.info(
            message + " " + (compacted ? "Compaction may have removed the earlier ones." : fix),
            null);
  }
}

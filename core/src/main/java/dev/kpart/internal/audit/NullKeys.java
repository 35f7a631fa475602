package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;

/** So many of the records have no key. */
public record NullKeys(long nullKeys, long records) implements Fact {

  @Override
  public Finding finding() {
    long count = nullKeys;
    return AuditCode.NULL_KEYS.warning(
        "%s (%s) %s no key, and so no order across partitions."
            .formatted(
                Words.count(count, "record"),
                count * 1000 < records ? "under 0.1%" : Words.percent((double) count / records),
                count == 1 ? "has" : "have"),
        null);
  }
}

package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;

/** So many of the records have no key. */
public record NullKeys(long nullKeys, long records) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.NULL_KEYS.warning(
        "%s (%s) %s no key, and so no order across partitions."
            .formatted(
                Words.count(nullKeys, "record"),
                nullKeys * 1000 < records
                    ? "under 0.1%"
                    : Words.percent((double) nullKeys / records),
                nullKeys == 1 ? "has" : "have"),
        null);
  }
}

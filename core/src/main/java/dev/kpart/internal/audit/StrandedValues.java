package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;

/** Values lie where the current partitioner does not put their keys. */
public record StrandedValues(long keys, Source source) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.STRANDED_VALUES.warning(
        "%s a value in a partition that the current partitioner does not use for it, where no update or delete will reach it. %s: some of these keys may have been deleted already."
            .formatted(Words.count(keys, "key", "has", "have"), ZombieKeys.expiry(source)),
        null);
  }
}

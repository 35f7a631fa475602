package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;

/** The keys name more schemas than are compared. */
public record TooManySchemas(int limit) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.SCHEMAS_NOT_COMPARED.warning(
        "The keys seem to start with over %s schema ids, which is more than kpart compares. One key may be in several partitions under different ids."
            .formatted(limit),
        Prose.of("Read a shorter time with %s.", Flag.SINCE.and(Flag.UNTIL)));
  }
}

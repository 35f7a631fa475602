package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;

/** Keys keep to their partitions by a rule that is not known. */
public record UnknownRule(long keys, boolean dealtEvenly, boolean harmful) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.CUSTOM_PLACEMENT
        .errorIf(
            harmful,
            "No known scheme explains %s, yet each keeps to its partition: a custom partitioner, or a partition chosen from the value."
                    .formatted(Words.count(keys, "key"))
                + (dealtEvenly
                    ? " They are spread so evenly that it may be round-robin over keys that"
                        + " always come in one order."
                    : ""),
            "Order holds only while every producer uses that rule and the count stays the same.")
        .about("unknown");
  }
}

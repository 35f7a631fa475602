package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;

/** A field that was taken for the key has values whose records are in several partitions. */
record NotTheKey(long values) implements Fact {
  @Override
  public Finding finding() {
    return AuditCode.SPLIT_KEYS.error(
        "The records of %s are in several partitions, since they are placed by their key and not by this field. Kafka keeps no order between them."
            .formatted(Words.count(values, "value") + " of the field"),
        Prose.of(
            "Have the producers send this field as the key. That moves records: let consumers catch"
                + " up first. '%s' copies what is already written under the new key.",
            NextStep.run("migrate").with(Flag.REKEY)));
  }
}

package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.writers.KeyOnPartition;
import org.jspecify.annotations.Nullable;

/** Keys that nothing explains. The example is null if there is only the empty key. */
public record Unexplained(
    long keys,
    @Nullable KeyOnPartition example,
    boolean few,
    boolean mayBePrinted,
    boolean harmful,
    KeyDisplay display)
    implements Fact {

  @Override
  public Finding finding() {

    String message =
        "No known scheme explains %s%s. %s"
            .formatted(
                Words.count(keys, "key"),
                example == null
                    ? ": the empty key"
                    : ", such as " + display.of(example.key()) + " on p" + example.partition(),
                mayBePrinted
                    ? "The dump may show keys as a deserializer printed them, so the bytes that"
                        + " were hashed may be lost."
                    : few
                        ? "They are too few to name their partitioner."
                        : "Their records do not show whether a rule places them or keys are"
                            + " ignored.");
    return AuditCode.UNEXPLAINED_KEYS.errorIf(
        harmful, message, mayBePrinted ? WriterFindings.forPrintedKeys(null) : null);
  }
}

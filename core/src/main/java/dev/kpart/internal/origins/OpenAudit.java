package dev.kpart.internal.origins;

import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.order.OrderLog;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.writers.WriterInference;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An audit whose keys are still at hand. It is valid only during the call that it is passed to.
 *
 * @param records null if they cannot be read again, as from a pipe
 * @param order null unless a field was named by which to check it
 */
public record OpenAudit(
    OriginFacts facts, KeyTable table, @Nullable RecordSource records, @Nullable OrderLog order) {
  /**
   * Reads the records once more. It is empty if that fails, or they have no times or partitions.
   */
  public Optional<Timeline> timeline() {
    WriterInference writers = facts.audit().writers;
    if (records == null
        || !writers.source.showsPlacement()
        || !writers.totals.span.isKnown()
        || writers.totals.keys == 0) {
      return Optional.empty();
    }
    try {
      return Optional.of(new TimelinePass(facts, table.clock().millis()).read(records));
    } catch (IncompleteException changedMeanwhile) {
      return Optional.empty();
    }
  }
}

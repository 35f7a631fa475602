package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.util.List;

/** A dump does not show its count: these fit, of all up to the highest tried. */
public record UnknownCount(List<Integer> fitting, int highestTried) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.UNKNOWN_COUNT.info(
        "The partition count cannot be told from this dump%s (counts up to %s were tried)."
            .formatted(
                fitting.size() > 1 ? ": " + Words.list(fitting, 6) + " all fit" : "", highestTried),
        Prose.of("Give it with %s.", Flag.PARTITIONS));
  }
}

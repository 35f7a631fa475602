package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.util.List;

/** Partitions are empty beyond luck; {@code onlyTheFirst} if those in use are the lowest. */
public record UnusedPartitions(List<Integer> unused, int partitions, boolean onlyTheFirst)
    implements Fact {

  @Override
  public Finding finding() {
    int used = partitions - unused.size();
    String message =
        "%s of the %s partitions %s no record: %s."
            .formatted(
                unused.size(),
                partitions,
                unused.size() == 1 ? "holds" : "hold",
                Words.partitions(unused, 8));
    return AuditCode.UNUSED_PARTITIONS.warning(
        message
            + (onlyTheFirst
                ? " Only the first %s used. Likely causes are a producer with a fixed count, a growth that it has not noticed, and Flink's fixed partitioner with that many subtasks."
                    .formatted(used == 1 ? "is" : used + " are")
                : ""),
        null);
  }
}

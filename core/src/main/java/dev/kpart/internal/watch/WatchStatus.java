package dev.kpart.internal.watch;

import dev.kpart.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One watched topic at one moment, for metrics. The counts are those since the watch took it up.
 *
 * @param records for each partition
 * @param outOfOrderRecords null unless order is checked
 * @param readUpTo every record that the topic had at this time has been judged
 */
public record WatchStatus(
    String topic,
    @Nullable String owner,
    List<Long> records,
    long misplacedRecords,
    @Nullable Long outOfOrderRecords,
    long repeatedRecords,
    long skippedRecords,
    long lagRecords,
    Instant readUpTo,
    boolean knowsWriter,
    List<Finding> findings) {
  static WatchStatus gone(String topic, @Nullable String owner, List<Finding> findings) {
    return new WatchStatus(
        topic, owner, List.of(), 0, null, 0, 0, 0, Instant.EPOCH, false, findings);
  }

  /** Returns whether the topic is no longer there, and so has only findings. */
  public boolean isGone() {
    return records.isEmpty();
  }
}

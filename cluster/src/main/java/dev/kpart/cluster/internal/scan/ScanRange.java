package dev.kpart.cluster.internal.scan;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.records.RecordVisitor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a topic to read.
 *
 * @param since the earliest record timestamp, inclusive
 * @param until the latest, exclusive
 * @param sample how many offsets back from each partition's end to start
 */
public record ScanRange(@Nullable Instant since, @Nullable Instant until, @Nullable Long sample) {
  public static final ScanRange ALL = new ScanRange(null, null, null);

  public ScanRange {
    if (since != null && until != null && !since.isBefore(until)) {
      throw new BadInputException(
          Prose.of(
              "%s (%s) must be earlier than %s (%s).",
              Flag.SINCE, Words.time(since), Flag.UNTIL, Words.time(until)));
    }
    if (sample != null && sample < 1) {
      throw new BadInputException(
          Prose.of("%s must be at least 1, but is %s.", Flag.SAMPLE, sample));
    }
    if (sample != null && until != null) {
      throw new BadInputException(
          Prose.of(
              "%s reads the newest records, so it cannot go with %s; give one of them.",
              Flag.SAMPLE, Flag.UNTIL));
    }
  }

  /** Whether a record with this timestamp belongs. One with none might, so it does. */
  public boolean includes(long timestamp) {
    return timestamp < 0
        || ((since == null || timestamp >= since.toEpochMilli())
            && (until == null || timestamp < until.toEpochMilli()));
  }

  /** As a report says it, such as "since 2026-12-19T11:22:40Z"; null for the whole topic. */
  public @Nullable String description() {
    List<String> parts = new ArrayList<>();
    if (sample != null) {
      parts.add("sampling up to the newest " + Words.number(sample) + " of each partition");
    }
    if (since != null) {
      parts.add("since " + Words.time(since));
    }
    if (until != null) {
      parts.add("until " + Words.time(until));
    }
    return parts.isEmpty() ? null : String.join(" ", parts);
  }

  /** Returns a visitor that passes on only the records that this includes. */
  public RecordVisitor filter(RecordVisitor visitor) {
    return since == null && until == null
        ? visitor
        : RecordVisitor.only(record -> includes(record.time), visitor);
  }
}

package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.HashWeakness;
import dev.kpart.internal.writers.KeyCount;
import dev.kpart.internal.writers.Odds;
import dev.kpart.internal.writers.TableTotals;
import dev.kpart.internal.writers.WriterInference;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Partitions that have had no record since a time, while so many keys were written elsewhere. */
public record SilentPartitions(
    List<Integer> partitions, Instant since, Duration silence, long keysSince, boolean isDump)
    implements Fact, Serializable {
  private static final long LEAST_SILENCE = Duration.ofMinutes(10).toMillis();
  private static final int FEWEST_RECORDS = 20;
  private static final int PAUSES = 20;

  /** Looks only where one even hash places every key, and so would have sent some there. */
  public static Optional<SilentPartitions> find(Shards shards, WriterInference writers) {
    TableTotals totals = writers.totals;
    Integer count = writers.partitions();
    boolean isEven =
        count != null
            && count > 1
            && writers.rules().size() == 1
            && writers.unexplainedKeys() == 0
            && writers.sure().stream()
                .anyMatch(
                    writer ->
                        count.equals(writer.partitions())
                            && writer.keyLayout() == null
                            && HashWeakness.of(writer.scheme()) != HashWeakness.POLYNOMIAL);
    if (count == null || !isEven || !totals.span.isKnown() || writers.source.hidesRecords()) {
      return Optional.empty();
    }
    long newest = Math.min(totals.span.to, shards.clock().millis());
    List<Integer> quiet =
        IntStream.range(0, count)
            .filter(p -> totals.records.get(p) >= FEWEST_RECORDS)
            .filter(
                p ->
                    newest - totals.latestTimes.get(p)
                        > Math.max(
                            LEAST_SILENCE,
                            PAUSES
                                * (totals.latestTimes.get(p) - totals.span.from)
                                / totals.records.get(p)))
            .boxed()
            .toList();
    // A dump that was cut short has most of its partitions end early.
    if (quiet.isEmpty() || quiet.size() > Math.max(1, count / 3)) {
      return Optional.empty();
    }
    long since = quiet.stream().mapToLong(totals.latestTimes::get).max().orElseThrow();
    long keys = KeyCount.of(shards, key -> key.lastTime(0) > since && key.lastTime(0) <= newest);
    return (double) keys * -Math.log1p(-(double) quiet.size() / count)
            > 1.5 * Odds.SURE + Math.log(count)
        ? Optional.of(
            new SilentPartitions(
                quiet,
                Instant.ofEpochMilli(since),
                Duration.ofMillis(newest - since),
                keys,
                writers.source.kind() == Source.Kind.FILE))
        : Optional.empty();
  }

  @Override
  public Finding finding() {
    return AuditCode.SILENT_PARTITION
        .warning(
            "%s %s had no record since %s. In the %s after that, %s were written, and the hash would have sent some there. Their records may be stuck in a producer, or dropped.%s"
                .formatted(
                    Words.partitions(partitions, 8),
                    partitions.size() == 1 ? "has" : "have",
                    Words.time(since),
                    Words.duration(silence.toMillis()),
                    Words.count(keysSince, "key"),
                    isDump ? " A dump that was cut short looks the same." : ""),
            "Check that it has a leader and enough replicas in sync with kafka-topics --describe,"
                + " and look in the producers' logs for sends to it that time out.")
        .about(partitions.stream().map(String::valueOf).collect(Collectors.joining(",")));
  }
}

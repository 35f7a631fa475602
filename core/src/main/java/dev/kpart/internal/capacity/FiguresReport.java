package dev.kpart.internal.capacity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.skew.SkewCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How evenly a topic's partitions are filled, by the figures of one of Kafka's tools.
 *
 * @param source the file
 * @param measure which of each partition's figures is known, and what the shares are of
 * @param partitions the partition count
 * @param load each partition's figure
 * @param busiestPartition the one with the highest figure
 * @param busiestShare its share
 * @param idealShare one over the partition count
 * @param emptyPartitions those whose figure is 0
 * @param cause whether the load is even, since figures show no cause
 * @param brokers the replicas that each broker stores; empty for offsets
 */
public record FiguresReport(
    String source,
    String topic,
    String summary,
    Measure measure,
    int partitions,
    List<Filled> load,
    int busiestPartition,
    double busiestShare,
    double idealShare,
    List<Integer> emptyPartitions,
    Cause cause,
    List<Stored> brokers,
    List<Finding> findings) {
  private static final double SKEWED = 1.25;

  /** So many standard deviations are beyond luck, even among hundreds of partitions. */
  private static final double BEYOND_LUCK = 4;

  public enum Measure {
    END_OFFSETS,
    OFFSETS_BETWEEN,
    BYTES
  }

  /** Without keys, an uneven load has no cause that can be named. */
  public enum Cause {
    EVEN,
    CANNOT_TELL
  }

  /**
   * One partition.
   *
   * @param records its offsets; null for sizes
   * @param bytes the size of its largest replica; null for offsets
   */
  public record Filled(int partition, @Nullable Long records, @Nullable Long bytes) {
    long amount() {
      return records != null ? records : requireNonNull(bytes);
    }
  }

  /**
   * One broker.
   *
   * @param broker its id
   * @param partitions how many replicas it stores
   * @param bytes their size
   * @param share their share of all that is stored
   */
  public record Stored(int broker, int partitions, long bytes, double share) {}

  /** Takes each partition's figure, and for sizes each broker's replicas. */
  public static FiguresReport of(
      String source,
      String topic,
      Measure measure,
      NavigableMap<Integer, Long> figures,
      Map<Integer, List<Long>> replicas,
      @Nullable Integer count) {
    int partitions = requireNonNullElse(count, figures.lastKey() + 1);
    if (figures.lastKey() >= partitions) {
      throw new BadInputException(
          Prose.of(
              "%s has p%s, so the count is not %s; %s.",
              source, figures.lastKey(), partitions, Flag.PARTITIONS.without("leave out")));
    }
    boolean isSize = measure == Measure.BYTES;
    long total = figures.values().stream().mapToLong(Long::longValue).sum();
    Map.Entry<Integer, Long> busiest =
        Collections.max(figures.entrySet(), Map.Entry.comparingByValue());
    double mean = (double) total / figures.size();
    double share = (double) busiest.getValue() / Math.max(1, total);
    List<Integer> empty =
        figures.entrySet().stream().filter(p -> p.getValue() == 0).map(Map.Entry::getKey).toList();
    double luck = isSize ? 0 : BEYOND_LUCK * Math.sqrt(mean);
    boolean isUneven =
        busiest.getValue() > Math.max(SKEWED * mean, mean + luck)
            || (!empty.isEmpty() && mean > luck);
    List<Finding> findings = new ArrayList<>();
    if (figures.size() < partitions) {
      findings.add(
          SkewCode.PARTITIONS_MISSING.warning(
              "Only %s of %s partitions are listed, and the shares are of those."
                  .formatted(figures.size(), partitions),
              "Run the tool again for all partitions and brokers."));
    }
    findings.add(
        SkewCode.NO_KEYS_SEEN.info(
            switch (measure) {
              case END_OFFSETS ->
                  "End offsets count all that was ever written, with deleted records and"
                      + " transaction markers, so newer partitions look quiet. Two runs in one file"
                      + " give the offsets between them.";
              case OFFSETS_BETWEEN ->
                  "These are the offsets between the two runs, with any transaction markers.";
              case BYTES ->
                  "Each size is that of the largest replica on disk. Retention deletes whole"
                      + " segments, so sizes can differ by a segment with no skew.";
            },
            isUneven
                ? Prose.of(
                    "The figures show no keys. To find the cause:\n  %s",
                    NextStep.run("skew").with(Flag.TOPIC, topic).with(Flag.SINCE, "1h"))
                : null));
    double stored =
        Math.max(
            1.0,
            (double)
                replicas.values().stream().flatMap(List::stream).mapToLong(Long::longValue).sum());
    List<Stored> brokers = new ArrayList<>();
    new TreeMap<>(replicas)
        .forEach(
            (broker, sizes) -> {
              long bytes = sizes.stream().mapToLong(Long::longValue).sum();
              brokers.add(new Stored(broker, sizes.size(), bytes, bytes / stored));
            });
    return new FiguresReport(
        source,
        topic,
        total == 0
            ? "every partition has 0"
            : "p%s has %s of %s; the ideal is %s"
                .formatted(
                    busiest.getKey(),
                    Words.finePercent(share),
                    isSize ? Words.bytes(total) : Words.count(total, "offset"),
                    Words.finePercent(1.0 / figures.size())),
        measure,
        partitions,
        figures.entrySet().stream()
            .map(
                p ->
                    new Filled(
                        p.getKey(), isSize ? null : p.getValue(), isSize ? p.getValue() : null))
            .toList(),
        busiest.getKey(),
        share,
        1.0 / figures.size(),
        empty,
        isUneven || figures.size() < partitions ? Cause.CANNOT_TELL : Cause.EVEN,
        brokers,
        findings);
  }
}

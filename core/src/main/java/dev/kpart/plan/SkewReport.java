package dev.kpart.plan;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How evenly records fall over partitions, and why. Shares are fractions of all records. Later
 * releases may add components.
 *
 * @param source the topic or file
 * @param summary the result in one sentence
 * @param scheme the scheme behind every computed figure
 * @param partitions the partition count
 * @param observed whether {@code load} is where the records were found, and not computed
 * @param valuesCounted whether the bytes in {@code load} include values
 * @param records all records
 * @param keys distinct non-null keys
 * @param nullKeys records without a key
 * @param emptyKeys records whose key has no bytes
 * @param load every partition, in order
 * @param busiestPartition the partition with the most records; the lowest of equals
 * @param busiestShare its share
 * @param idealShare one over the partition count
 * @param floorShare the hottest key's share, which no partition count can go below
 * @param emptyPartitions the partitions without a record
 * @param cause the main reason for the skew
 * @param hotKeys the ten keys with the most records, counted exactly
 * @param whatIf the same keys at other counts, with unkeyed records spread evenly
 * @param peakRecordsPerSecond in the busiest minute; null unless a live topic's timestamps show it
 * @param peakBytesPerSecond of keys and values, in the minute that had most of them
 * @param peakAt when the minute with most records began
 * @param brokers every broker of a live topic's cluster, in order; otherwise empty
 * @param findings the causes in words, the main one first; then what a new count would do, and
 *     notes on the source
 */
public record SkewReport(
    String source,
    String summary,
    Scheme scheme,
    int partitions,
    boolean observed,
    boolean valuesCounted,
    long records,
    long keys,
    long nullKeys,
    long emptyKeys,
    List<Load> load,
    int busiestPartition,
    double busiestShare,
    double idealShare,
    double floorShare,
    List<Integer> emptyPartitions,
    Cause cause,
    List<HotKey> hotKeys,
    List<WhatIf> whatIf,
    @Nullable Double peakRecordsPerSecond,
    @Nullable Double peakBytesPerSecond,
    @Nullable Instant peakAt,
    List<Broker> brokers,
    List<Finding> findings) {

  /** Copies the lists. */
  public SkewReport {
    load = List.copyOf(load);
    emptyPartitions = List.copyOf(emptyPartitions);
    hotKeys = List.copyOf(hotKeys);
    whatIf = List.copyOf(whatIf);
    brokers = List.copyOf(brokers);
    findings = List.copyOf(findings);
  }

  /** Why the busiest partition is busiest. Later releases may add causes. */
  public enum Cause {

    /** The differences are within chance, or too small to matter. */
    EVEN,
    /** One key, or a handful, has far more records than the rest. */
    HOT_KEY,
    /** Too few keys carry the traffic for their placement to average out. */
    FEW_KEYS,
    /** Records with a key of no bytes, which is hashed like any other. */
    EMPTY_KEY,
    /** Records without a key fell unevenly. */
    NULL_KEYS,
    /** Keys were put on the partition by something other than their hash. */
    PINNED,
    /** Older records were placed when the topic had fewer partitions. */
    GROWN,
    /** The hash itself gathers many of these keys on one partition. */
    COLLIDING_KEYS,
    /** A partition that should get records has had none for long. */
    SILENT_PARTITION
  }

  /**
   * One of the busiest keys.
   *
   * @param key the key
   * @param records its records on all partitions
   * @param share their share
   * @param partition the partition that holds most of them
   * @param partitions every partition that holds any of them, in order
   */
  public record HotKey(
      Key key, long records, double share, int partition, List<Integer> partitions) {
    /** Copies the list. */
    public HotKey {
      partitions = List.copyOf(partitions);
    }
  }

  /**
   * The same keys at another count.
   *
   * @param partitions the count
   * @param busiestShare the busiest partition's share
   * @param emptyPartitions how many partitions would get no record
   */
  public record WhatIf(int partitions, double busiestShare, int emptyPartitions) {}

  /**
   * The load on the partitions that one broker leads now.
   *
   * @param broker its id
   * @param partitions how many it leads
   * @param records their records
   * @param bytes the size of their keys and values
   * @param share their share of the records
   */
  public record Broker(int broker, int partitions, long records, long bytes, double share) {}
}

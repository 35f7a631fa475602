package dev.kpart.plan;

import dev.kpart.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one producer sent its unkeyed records in one seeded run of {@link UnkeyedModel}. A run is a
 * stretch of consecutive records on one partition. Later releases may add components.
 *
 * @param producer the producer that is modelled
 * @param partitions the partition count
 * @param records how many records were sent
 * @param recordSize the bytes in each value
 * @param rate records a second; null for one burst
 * @param batchSize the {@code batch.size} in force
 * @param lingerMs the {@code linger.ms} in force
 * @param brokers how many brokers lead the partitions
 * @param seed the seed of the random draws
 * @param load the records on each partition, in partition order
 * @param busiestShare the busiest partition's share of the records, from 0 to 1
 * @param emptyPartitions the partitions that got nothing
 * @param runs how many runs there were
 * @param medianRun the records in the median run, without the unfinished last run if there are more
 * @param longestRun the records in the longest run
 * @param batches how many batches were sent
 * @param timeline the first runs in order, 100 of them by default
 * @param findings the rule by which this producer switches, then what follows from it
 */
public record UnkeyedReport(
    String producer,
    int partitions,
    long records,
    int recordSize,
    @Nullable Double rate,
    int batchSize,
    int lingerMs,
    int brokers,
    long seed,
    List<Load> load,
    double busiestShare,
    List<Integer> emptyPartitions,
    long runs,
    long medianRun,
    long longestRun,
    long batches,
    List<Run> timeline,
    List<Finding> findings) {

  /** Copies the lists. */
  public UnkeyedReport {
    load = List.copyOf(load);
    emptyPartitions = List.copyOf(emptyPartitions);
    timeline = List.copyOf(timeline);
    findings = List.copyOf(findings);
  }

  /**
   * One partition's part of the records.
   *
   * @param partition its number
   * @param records how many it got
   */
  public record Load(int partition, long records) {}

  /**
   * Consecutive records that went to one partition.
   *
   * @param partition where they went
   * @param firstRecord how many records were sent before them
   * @param records how many they are
   */
  public record Run(int partition, long firstRecord, long records) {}
}

package dev.kpart.internal;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * Which cluster a report is about, and when it was made. Its components join the report's JSON.
 *
 * @param cluster the cluster that was asked
 * @param time when the report was made
 */
public record ClusterStamp(Cluster cluster, Instant time) {
  /**
   * A cluster's name for itself, and the addresses by which it was reached.
   *
   * @param id its own id; null if it tells none
   * @param bootstrap the addresses that were used
   */
  public record Cluster(@Nullable String id, String bootstrap) {}

  public static ClusterStamp now(@Nullable String id, String bootstrap) {
    return new ClusterStamp(
        new Cluster(id, bootstrap), Instant.now().truncatedTo(ChronoUnit.SECONDS));
  }

  /** "Cluster 5L6g3nShT-eMCtK--X86sw at broker:9092, 2026-12-19T11:22:40Z". */
  public String sentence() {
    return "Cluster "
        + (cluster.id == null ? "" : cluster.id + " ")
        + "at "
        + cluster.bootstrap
        + ", "
        + Words.time(time);
  }
}

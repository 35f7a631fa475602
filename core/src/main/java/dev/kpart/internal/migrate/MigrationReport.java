package dev.kpart.internal.migrate;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.internal.ClusterStamp;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a migration would do, or has done.
 *
 * @param stage what this run was, or how it ended
 * @param topic the source
 * @param partitions the source's partition count
 * @param toTopic the target
 * @param toCluster the target's cluster; null unless it is another
 * @param toPartitions the target's partition count
 * @param scheme what places the keys in the target
 * @param windowSuffix the bytes at the end of each key that are not hashed
 * @param keyLayout the layout of keys that are hashed in part, if that is not by leaving out a
 *     window
 * @param rekey the new key, as it was asked for
 * @param records how many records the target holds; in a plan, how many it will hold
 * @param bytes the size of those records, uncompressed
 * @param precopied how many of them were copied by precopy runs
 * @param remaining in a plan, the records that this run would copy; after a precopy, those it left
 * @param heldBy the groups at whose offsets a precopy stops
 * @param lateRecords the committed records that reached the source after it was done
 * @param caughtUp the late records that catch-ups have copied
 * @param skippedRecords the late records that catch-ups left out on request
 * @param overtakenKeys in a catch-up, the keys of late records that the target has received since
 * @param overtaken the first of those
 * @param verified whether everything in the target was read back and found right
 * @param doubtfulKeys keys whose order cannot be known
 * @param abortedRecords whether an interrupted run of an earlier release left aborted records in
 *     the target
 * @param groups the groups that move
 * @param replicationFactor the target's
 * @param settings the target's own settings once the migration is done
 * @param heldBack the settings that are overridden until then
 * @param stateTopic where the progress is saved
 */
public record MigrationReport(
    Stage stage,
    String topic,
    int partitions,
    String toTopic,
    ClusterStamp.@Nullable Cluster toCluster,
    int toPartitions,
    Scheme scheme,
    int windowSuffix,
    @Nullable String keyLayout,
    @Nullable String rekey,
    long records,
    long bytes,
    long precopied,
    long remaining,
    List<String> heldBy,
    long lateRecords,
    long caughtUp,
    long skippedRecords,
    long overtakenKeys,
    List<Key> overtaken,
    boolean verified,
    long doubtfulKeys,
    boolean abortedRecords,
    List<Group> groups,
    int replicationFactor,
    Map<String, String> settings,
    List<String> heldBack,
    String stateTopic,
    List<Finding> findings) {

  /** Returns whether the target is wrong, or lacks records that the source has. */
  public boolean hasProblems() {
    return findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.ERROR);
  }

  public enum Stage {
    PLAN,
    PRECOPY_PLAN,
    CATCH_UP_PLAN,
    PRECOPIED,
    /** A follower has yielded, and the migration is not done. */
    FOLLOWED,
    DONE,
    /** The target does not hold what was copied to it. */
    FAILED
  }

  /**
   * What a group reads from the target. Both counts are 0 until a final run or its plan.
   *
   * @param unread the records that it had not read in the source
   * @param replays the records that it had read, and gets again
   */
  public record Group(String group, long unread, long replays) {}
}

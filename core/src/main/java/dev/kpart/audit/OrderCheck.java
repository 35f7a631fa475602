package dev.kpart.audit;

import dev.kpart.Key;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether each key's records are in order within their partition.
 *
 * @param by the field that should rise, or {@code timestamp}
 * @param outOfOrderRecords records whose value is below the highest that their key has had so far
 * @param outOfOrderKeys keys with such a record
 * @param repeatedRecords records whose value equals that highest; null for timestamps, which may
 * @param missingRecords numbers that never came; null unless the field counts by one within each
 *     key, and nothing but a loss can have left a gap
 * @param cause why; null if no record is out of order or repeated
 * @param example one key's records around a break
 */
public record OrderCheck(
    String by,
    long outOfOrderRecords,
    long outOfOrderKeys,
    @Nullable Long repeatedRecords,
    @Nullable Long missingRecords,
    @Nullable Cause cause,
    @Nullable Excerpt example) {
  /** Later releases may add causes. */
  public enum Cause {
    /** Several producers write one key, and overtake each other. */
    CONCURRENT_WRITERS,
    /** A producer without idempotence sent batches again. */
    RETRIES,
    /** Records that were written long before were sent again. */
    REPLAY,
    /** The records do not show why. */
    CANNOT_TELL
  }

  /** How a record stands to those of its key before it. */
  public enum Mark {
    /** It is above them all, or the first since a tombstone. */
    IN_ORDER,
    /** It is below one of them. */
    OUT_OF_ORDER,
    /** It equals the highest. */
    REPEATED
  }

  /**
   * A few of one key's records around a break, in the order in which a consumer gets them.
   *
   * @param records in the order in which a consumer gets them
   */
  public record Excerpt(Key key, int partition, List<Step> records)
      implements Comparable<Excerpt>, Serializable {
    @Override
    public int compareTo(Excerpt other) {
      int byKey = key.compareTo(other.key);
      return byKey != 0 ? byKey : Integer.compare(partition, other.partition);
    }
  }

  /**
   * One record of a history.
   *
   * @param sequence the field's value
   * @param time its timestamp
   * @param sender who wrote it, as far as its headers and its batch tell
   * @param mark how its value stands to the key's earlier ones
   */
  public record Step(
      long offset, String sequence, @Nullable Instant time, @Nullable String sender, Mark mark)
      implements Serializable {}
}

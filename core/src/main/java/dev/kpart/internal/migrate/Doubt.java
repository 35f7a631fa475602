package dev.kpart.internal.migrate;

import dev.kpart.Key;

/** A key whose order in the target may be wrong, and why. */
public record Doubt(Key key, Reason reason) {

  /** Saved in Kafka by name: never rename one. */
  public enum Reason {
    /** Two of its records, in different partitions, have the same timestamp. */
    SAME_TIME,
    /** Its timestamps run backwards within a partition, across a record in another. */
    TIME_RUNS_BACKWARDS,
    /** One of its records has no timestamp, or one in the future. */
    IMPOSSIBLE_TIME,
    /** Its time order contradicts another key's, given the order within partitions. */
    CONFLICT,
    /** A record arrived after an earlier run, stamped before records that were already copied. */
    LATE_ARRIVAL,
    /** A record reached the source after the cut-over, and the target had got the key since. */
    OVERTAKEN
  }
}

package dev.kpart.internal.find;

import dev.kpart.Key;

/**
 * What to find.
 *
 * @param limit how many records to list; past it, the newest
 */
public record Query(Key key, Encoding encoding, Reach reach, int limit) {
  public enum Reach {
    /** Only the partitions where the writers in a sample would put the key. */
    LIKELY_PARTITIONS,
    EVERY_PARTITION,
    /** Every partition, and also keys in other letter case or with spaces around them. */
    EVERY_LOOKALIKE
  }

  boolean exhaustive() {
    return reach == Reach.EVERY_LOOKALIKE;
  }

  /** What the user said of the key's bytes. */
  public enum Encoding {
    PLAIN,
    /** Avro with no header: the topic's keys may put any schema id before it. */
    AVRO,
    /** Avro behind a schema id. */
    FRAMED_AVRO,
    /** Protobuf or JSON by a schema, with a schema id or not: its fields may come in any order. */
    FIELDS
  }
}

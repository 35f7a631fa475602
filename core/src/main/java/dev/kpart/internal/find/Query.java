package dev.kpart.internal.find;

import dev.kpart.Key;

/**
 * What to find.
 *
 * @param exhaustive whether to read every partition, and also match other letter case and spacing
 * @param limit how many records to list; past it, the newest
 */
public record Query(Key key, Encoding encoding, boolean exhaustive, int limit) {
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

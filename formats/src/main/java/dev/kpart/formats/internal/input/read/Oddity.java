package dev.kpart.formats.internal.input.read;

/** What a parser counts as it goes, so that the user can be told what the input left unclear. */
public enum Oddity {
  NOT_A_RECORD,
  BLANK_LINE,
  /** The text for a null key, which could also be a key. */
  MAYBE_NULL,
  MAYBE_TOMBSTONE,
  /** A key with U+FFFD, which a decoder leaves where it dropped bytes. */
  REPLACED_BYTES,
  NOT_UTF8,
  /** A key that may go on past the line end or separator at which it was cut. */
  MAYBE_CUT,
  /** A binary key put together from several lines. */
  JOINED,
  /** A binary key whose end could not be found. */
  BINARY_CUT,
  /** A key that could not be told from the headers before it. */
  LOST_IN_HEADERS,
  /** A key that the dumping tool turned into a JSON value. */
  DESERIALIZED,
  /** A key that an export gives as text, which may not be its bytes. */
  SHOWN_AS_TEXT,
  /** A key that could not be read as the others were, such as one that is not Base64. */
  READ_AS_TEXT,
  /** A key with a number that the tool has rounded. */
  ROUNDED,
  /** A key that does not have the size which the tool gives for it. */
  WRONG_SIZE,
  ENDS_IN_RETURN,
  /** A record of a transaction that was counted without knowing how that ended. */
  MAYBE_ABORTED,
  /** A record with a header, a producer id or a value's schema id. */
  SHOWS_ORIGIN,
  NO_PARTITION,
  NO_OFFSET,
  NO_TIME,
  NO_VALUE
}

package dev.kpart.internal.keys;

/**
 * How a key is serialized. Where as many keys have one form as another, the first here is named.
 */
public enum KeyForm {
  CONNECT_JSON,
  JSON,
  JSON_STRING,
  CONNECT_STRUCT,
  BINARY,
  INT,
  LONG,
  WIRE_FORMAT,
  TEXT,
  /** Told from other text only where a change of keys is looked for. */
  UUID,
  /** The record has no key. */
  NONE;

  /** Returns the form of bytes that are neither text nor framed. */
  public static KeyForm ofBinary(int length) {
    return length == Long.BYTES ? LONG : length == Integer.BYTES ? INT : BINARY;
  }
}

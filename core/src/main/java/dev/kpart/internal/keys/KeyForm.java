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
  TEXT;

  /** Returns the form of bytes that are neither text nor framed. */
  public static KeyForm ofBinary(int length) {
    return length == Long.BYTES ? LONG : length == Integer.BYTES ? INT : BINARY;
  }
}

package dev.kpart.internal.keys;

import dev.kpart.internal.Words;
import java.util.Set;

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

  /** Lists the forms of real keys among these. */
  public static String titles(Set<KeyForm> forms) {
    return Words.list(
        forms.stream()
            .filter(form -> form != NONE)
            .sorted()
            .map(form -> form == TEXT ? "plain text" : form.title())
            .toList());
  }

  public String title() {
    return switch (this) {
      case CONNECT_JSON -> "Connect JSON";
      case JSON -> "JSON";
      case JSON_STRING -> "JSON string";
      case CONNECT_STRUCT -> "Connect struct";
      case WIRE_FORMAT -> "Confluent wire format";
      case TEXT -> "utf-8";
      case UUID -> "UUID";
      case BINARY, INT, LONG, NONE -> Words.of(this);
    };
  }
}

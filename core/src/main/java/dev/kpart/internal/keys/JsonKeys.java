package dev.kpart.internal.keys;

import java.io.Serializable;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Parses JSON keys. Core has no JSON library, so this is passed in. Thread-safe. */
public interface JsonKeys extends Serializable {
  /** Treats no key as JSON. */
  JsonKeys NONE = text -> null;

  /** Returns null unless the text is exactly one JSON value. */
  @Nullable Parsed parse(String text);

  /**
   * Returns whether a key that starts with this character may be a JSON object, array or string.
   */
  static boolean opensJson(int c) {
    return c == '{' || c == '[' || c == '"';
  }

  /**
   * The same for its last character. A parser is slow to refuse, and an Avro string of 17 bytes
   * starts with a quote.
   */
  static boolean closesJson(int c) {
    return c == '}' || c == ']' || c == '"' || c <= ' ';
  }

  /**
   * A JSON key with any Connect schema/payload envelope taken off.
   *
   * @param canonical the value with fields sorted and no spacing; for a string, its bare content
   * @param compact the same with the fields in their written order
   * @param fields each leaf of an object, as JSON, by its dotted path; empty for any other value
   * @param texts the same leaves with strings unquoted, and without those that are null
   */
  record Parsed(
      String canonical,
      String compact,
      @Nullable Envelope envelope,
      SortedMap<String, String> fields,
      SortedMap<String, String> texts)
      implements Serializable {}

  /** The schema in Connect's envelope, as compact JSON, and its name if it has one. */
  record Envelope(String schema, @Nullable String name) implements Serializable {}
}

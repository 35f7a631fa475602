package dev.kpart.internal.keys;

import java.io.Serializable;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Parses JSON keys for core, which has no JSON library of its own. Thread-safe. */
public interface JsonKeys extends Serializable {
  /** Treats no key as JSON. */
  JsonKeys NONE = text -> null;

  /** Returns null unless the text is exactly one JSON object, array or string. */
  @Nullable Parsed parse(String text);

  /**
   * A JSON key with any Connect schema/payload envelope taken off.
   *
   * @param canonical the value with fields sorted and no spacing; for a string, its bare content
   * @param compact the same with the fields in their written order
   * @param fields each leaf of an object by its dotted path; empty for any other value
   */
  record Parsed(
      String canonical, String compact, boolean enveloped, SortedMap<String, String> fields) {}
}

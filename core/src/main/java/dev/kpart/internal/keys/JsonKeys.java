package dev.kpart.internal.keys;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The codec for JSON keys. Core has no JSON library, so the parser is passed in. */
public interface JsonKeys extends KeyCodec {
  /** Treats no key as JSON. */
  JsonKeys NONE = text -> null;

  /** Returns null unless the text is exactly one JSON object, array or string. */
  @Nullable Parsed parse(String text);

  /** Returns whether a key that starts with this character may be JSON. */
  static boolean opensJson(int c) {
    return c == '{' || c == '[' || c == '"';
  }

  @Override
  default @Nullable DecodedKey decode(Key key) {
    String text = Utf8.isText(key.bytes(), 0, key.length()) ? key.text() : "";
    Parsed json = !text.isBlank() && opensJson(text.strip().charAt(0)) ? parse(text) : null;
    if (json == null) {
      return null;
    }
    KeyForm bare = text.startsWith("\"") ? KeyForm.JSON_STRING : KeyForm.JSON;
    return DecodedKey.text(json.enveloped() ? KeyForm.CONNECT_JSON : bare, json.canonical(), json);
  }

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

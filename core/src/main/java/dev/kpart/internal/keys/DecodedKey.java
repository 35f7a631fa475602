package dev.kpart.internal.keys;

import dev.kpart.Key;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A key reduced, in three steps, to what all its spellings share. A later step's result is equal
 * wherever an earlier one's is.
 *
 * @param schemaId -1 unless it could be wire format
 * @param decoded without its schema id, JSON layout, envelope or quotes
 * @param trimmed also without surrounding spaces
 * @param folded also in lower case
 */
public record DecodedKey(
    KeyForm form,
    int schemaId,
    Key decoded,
    Key trimmed,
    Key folded,
    JsonKeys.@Nullable Parsed json) {
  static DecodedKey binary(KeyForm form, int schemaId, Key bytes) {
    return new DecodedKey(form, schemaId, bytes, bytes, bytes, null);
  }

  static DecodedKey text(KeyForm form, String text, JsonKeys.@Nullable Parsed json) {
    // A blank key is not a spelling of the empty key.
    String trimmed = text.isBlank() ? text : text.strip();
    return new DecodedKey(
        form, -1, Key.of(text), Key.of(trimmed), Key.of(trimmed.toLowerCase(Locale.ROOT)), json);
  }

  /**
   * Compares two spellings. Only the topic's history can tell that one schema replaced the other.
   */
  public KeyDifference differenceFrom(DecodedKey other) {
    if (schemaId > 0 && other.schemaId > 0) {
      return KeyDifference.SCHEMAS_SIDE_BY_SIDE;
    }
    if (!decoded.equals(other.decoded)) {
      return trimmed.equals(other.trimmed) ? KeyDifference.SPACES : KeyDifference.CASE;
    }
    if (form == KeyForm.CONNECT_JSON || other.form == KeyForm.CONNECT_JSON) {
      return KeyDifference.JSON_ENVELOPE;
    }
    if (json == null || other.json == null || form != other.form) {
      return KeyDifference.QUOTES;
    }
    return json.compact().equals(other.json.compact())
        ? KeyDifference.JSON_SPACING
        : KeyDifference.JSON_FIELD_ORDER;
  }
}

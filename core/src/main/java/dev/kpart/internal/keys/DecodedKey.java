package dev.kpart.internal.keys;

import dev.kpart.Key;
import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A key reduced to what all its spellings share, with what tells this spelling from the others.
 *
 * @param schemaId the id in its prefix, if it could have one
 * @param body the bytes after that prefix
 * @param fields each leaf's text by its dotted path; a lone value is under {@link #WHOLE}
 * @param json present if the body is JSON, or a schema has turned it into JSON
 * @param schema the schema that decoded the body, to this {@code value}
 */
public record DecodedKey(
    @Nullable SchemaId schemaId,
    Key body,
    Syntax syntax,
    SortedMap<String, Key> fields,
    JsonKeys.@Nullable Parsed json,
    @Nullable RegisteredSchema schema,
    KeySchema.@Nullable Value value)
    implements Serializable {
  public static final String WHOLE = "";

  /** How the body was read. */
  public enum Syntax {
    TEXT,
    JSON,
    CONNECT_STRUCT,
    BY_SCHEMA,
    /** A guess from the bytes alone. */
    AVRO_STRING,
    /** A guess from the bytes alone; the fields are named by their numbers. */
    PROTOBUF,
    OPAQUE
  }

  /** Takes a body for what it is, byte for byte. */
  public static DecodedKey opaque(@Nullable SchemaId schemaId, Key body) {
    return whole(schemaId, body, Syntax.OPAQUE, body);
  }

  static DecodedKey whole(@Nullable SchemaId schemaId, Key body, Syntax syntax, Key content) {
    return new DecodedKey(
        schemaId, body, syntax, new TreeMap<>(Map.of(WHOLE, content)), null, null, null);
  }

  public KeyForm form() {
    if (schemaId != null) {
      return KeyForm.WIRE_FORMAT;
    }
    return switch (syntax) {
      case TEXT -> KeyForm.TEXT;
      case CONNECT_STRUCT -> KeyForm.CONNECT_STRUCT;
      case JSON ->
          envelope() != null
              ? KeyForm.CONNECT_JSON
              : body.text().startsWith("\"") ? KeyForm.JSON_STRING : KeyForm.JSON;
      case BY_SCHEMA -> KeyForm.BINARY;
      case AVRO_STRING, PROTOBUF, OPAQUE -> KeyForm.ofBinary(body.length());
    };
  }

  public JsonKeys.@Nullable Envelope envelope() {
    return json == null ? null : json.envelope();
  }

  /** Returns the full name of its record or message, if a schema tells it. */
  public @Nullable String type() {
    return value == null ? null : value.type();
  }

  public boolean isLoneValue() {
    return fields.containsKey(WHOLE);
  }

  /** Returns the fields without the spaces around their text, and in lower case if asked. */
  public SortedMap<String, Key> trimmed(boolean lowerCase) {
    if (syntax == Syntax.OPAQUE || syntax == Syntax.PROTOBUF) {
      return fields;
    }
    SortedMap<String, Key> trimmed = new TreeMap<>();
    fields.forEach(
        (path, text) ->
            trimmed.put(
                lowerCase ? path.toLowerCase(Locale.ROOT) : path,
                Key.of(trim(text.text(), lowerCase))));
    return trimmed;
  }

  static String trim(String text, boolean lowerCase) {
    // A blank key is not a spelling of the empty key.
    String trimmed = text.isBlank() ? text : text.strip();
    return lowerCase ? trimmed.toLowerCase(Locale.ROOT) : trimmed;
  }
}

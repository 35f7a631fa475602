package dev.kpart.internal.keys;

import dev.kpart.Key;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An Avro, Protobuf or JSON schema, which turns a key's body into JSON and back. Thread-safe.
 *
 * <p>A body is {@code prefixed} if a schema id stands before it. Protobuf's then starts with the
 * indexes of its message.
 */
public interface KeySchema extends Serializable {
  /** What is nested deeper is kept as bytes. */
  int DEEPEST = 32;

  /** What has more bytes, or more values, is kept as bytes. */
  int LARGEST = 1 << 20;

  /** A record may hold others many times over, and so have more leaves than could be listed. */
  int MOST_LEAVES = 10_000;

  enum Format {
    AVRO("Avro"),
    PROTOBUF("Protobuf"),
    JSON_SCHEMA("JSON Schema");

    public final String title;

    Format(String title) {
      this.title = title;
    }
  }

  /** A decoded body, and the full name of its record or message if it has one. */
  record Value(@Nullable String type, String json) implements Serializable {}

  record Body(@Nullable String type, Key bytes) {}

  /** A leaf's type in words, and the text of its default if it has one. */
  record Field(String type, @Nullable String defaultText) {}

  Format format();

  /**
   * Returns the same for bodies behind this kind of id, whose serializer names a type its own way.
   */
  default KeySchema behind(SchemaId.Kind prefix) {
    return this;
  }

  /** Returns the full names of the records or messages that a key can be, in their order. */
  List<String> types();

  /** Returns a type's leaves by dotted path, in their order. */
  Map<String, Field> fields(@Nullable String type);

  /** Returns null unless the bytes are exactly one value, within the limits. */
  @Nullable Value decode(byte[] array, int offset, int length, boolean prefixed);

  default boolean decodes(byte[] array, int offset, int length, boolean prefixed) {
    return decode(array, offset, length, prefixed) != null;
  }

  /**
   * Encodes a typed key as each of the types that it fits best.
   *
   * @param defaults by dotted path; a field that this schema lacks may be given with its default
   * @throws BadInputException if it fits none
   */
  List<Body> encode(String text, Map<String, String> defaults, boolean prefixed);
}

package dev.kpart.internal.keys;

import dev.kpart.Key;
import dev.kpart.internal.keys.DecodedKey.Syntax;
import java.util.EnumSet;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Compares two keys that have different bytes. */
public final class SameKey {
  private SameKey() {}

  /**
   * Returns whether the schemas say that these are two record types, whatever their fields hold.
   */
  public static boolean areTwoTypes(DecodedKey a, DecodedKey b) {
    RegisteredSchema first = a.schema();
    RegisteredSchema second = b.schema();
    // Without a prefix, the type is only the first that fitted.
    if (first == null
        || second == null
        || a.schemaId() == null
        || b.schemaId() == null
        || !namesDiffer(a, b)) {
      return false;
    }
    boolean mayBeRenamed =
        first.versionBeside(second) != null
            || first.versions().isEmpty()
            || second.versions().isEmpty();
    return !mayBeRenamed
        || first.schema().types().contains(b.type())
        || second.schema().types().contains(a.type());
  }

  /** Returns how they differ, or null if they do not hold the same values. */
  public static @Nullable KeyDifference difference(DecodedKey a, DecodedKey b) {
    if (hasSameBody(a, b) || agree(a.fields(), b.fields())) {
      return ofEqualValues(a, b);
    }
    if (agree(a.trimmed(false), b.trimmed(false))) {
      return ofEqualValues(a, b) == null ? null : KeyDifference.SPACES;
    }
    return agree(a.trimmed(true), b.trimmed(true)) && ofEqualValues(a, b) != null
        ? KeyDifference.CASE
        : null;
  }

  private static boolean hasSameBody(DecodedKey a, DecodedKey b) {
    // Two schemas that swap fields of one type read the same bytes as different values.
    boolean readDifferently =
        a.schema() != null && b.schema() != null && a.fields().keySet().equals(b.fields().keySet());
    return a.body().equals(b.body())
        && !readDifferently
        && !isOneCharacter(a)
        && !isOneCharacter(b);
  }

  /** Any small Avro number reads as a character. */
  private static boolean isOneCharacter(DecodedKey key) {
    return key.syntax() == Syntax.TEXT && key.body().length() == 1;
  }

  private static boolean agree(SortedMap<String, Key> a, SortedMap<String, Key> b) {
    boolean oneIsLone = a.containsKey(DecodedKey.WHOLE) || b.containsKey(DecodedKey.WHOLE);
    return (oneIsLone && a.size() == 1 && b.size() == 1)
        ? Objects.equals(a.get(a.firstKey()), b.get(b.firstKey()))
        : a.equals(b);
  }

  private static @Nullable KeyDifference ofEqualValues(DecodedKey a, DecodedKey b) {
    if ((a.syntax() == Syntax.OPAQUE || b.syntax() == Syntax.OPAQUE) && !hasSameBody(a, b)) {
      // Only a decoder that takes both byte orders gives different bytes the same value.
      return a.syntax() == b.syntax()
              && a.schemaId() == null
              && b.schemaId() == null
              && a.fields().equals(b.fields())
          ? KeyDifference.BYTE_ORDER
          : null;
    }
    if (a.schemaId() != null && b.schemaId() != null) {
      if (EnumSet.of(a.schemaId().kind(), b.schemaId().kind())
          .equals(EnumSet.of(SchemaId.Kind.APICURIO, SchemaId.Kind.CONFLUENT))) {
        return KeyDifference.ID_LENGTH;
      }
      return a.schemaId().equals(b.schemaId()) ? underOneSchema(a, b) : underTwoSchemas(a, b);
    }
    if (a.schemaId() != null || b.schemaId() != null) {
      return isSerializedAlike(a, b) ? KeyDifference.SCHEMA_PREFIX : KeyDifference.SERIALIZER;
    }
    if (a.schema() != null && b.schema() != null) {
      return a.schema().id().equals(b.schema().id()) ? underOneSchema(a, b) : underTwoSchemas(a, b);
    }
    if (isBinary(a) || isBinary(b)) {
      return a.syntax() == b.syntax() ? underOneSchema(a, b) : KeyDifference.SERIALIZER;
    }
    if (a.syntax() == Syntax.CONNECT_STRUCT || b.syntax() == Syntax.CONNECT_STRUCT) {
      return KeyDifference.CONNECT_STRUCT;
    }
    if (a.isLoneValue() != b.isLoneValue()) {
      return KeyDifference.WRAPPED_VALUE;
    }
    return ofJson(a, b);
  }

  private static @Nullable KeyDifference underTwoSchemas(DecodedKey a, DecodedKey b) {
    if (a.schema() == null
        || b.schema() == null
        || a.schema().id().isForeign()
        || b.schema().id().isForeign()
        || namesDiffer(a, b)) {
      return a.schema() != null && b.schema() != null && !isSerializedAlike(a, b)
          ? KeyDifference.SERIALIZER
          : KeyDifference.SCHEMAS_SIDE_BY_SIDE;
    }
    return isSerializedAlike(a, b) ? KeyDifference.SCHEMA_CHANGED : KeyDifference.SERIALIZER;
  }

  private static @Nullable KeyDifference underOneSchema(DecodedKey a, DecodedKey b) {
    if (isProtobuf(a)
        && isProtobuf(b)
        && (indexes(a).length() == 0) != (indexes(b).length() == 0)) {
      return KeyDifference.PROTOBUF_MESSAGE_INDEX;
    }
    if (a.syntax() == Syntax.PROTOBUF && b.syntax() == Syntax.PROTOBUF) {
      // Other indexes before the fields name another message of the same file.
      return indexes(a).equals(indexes(b)) ? KeyDifference.PROTOBUF_FIELD_ORDER : null;
    }
    KeySchema.Format format = a.schema() == null ? null : a.schema().schema().format();
    if (format == KeySchema.Format.PROTOBUF) {
      return KeyDifference.PROTOBUF_FIELD_ORDER;
    }
    return format == KeySchema.Format.JSON_SCHEMA || a.syntax() == Syntax.JSON
        ? ofJson(a, b)
        : KeyDifference.SERIALIZER;
  }

  private static @Nullable KeyDifference ofJson(DecodedKey a, DecodedKey b) {
    JsonKeys.Parsed first = a.json();
    JsonKeys.Parsed second = b.json();
    if (first != null && second != null && quotesDiffer(first, second)) {
      return null;
    }
    JsonKeys.Envelope one = a.envelope();
    JsonKeys.Envelope other = b.envelope();
    if (!Objects.equals(one, other)) {
      if (one == null || other == null) {
        return KeyDifference.JSON_ENVELOPE;
      }
      return Objects.equals(one.name(), other.name())
          ? KeyDifference.ENVELOPE_SCHEMA
          : KeyDifference.ENVELOPES_SIDE_BY_SIDE;
    }
    if (first == null || second == null || a.form() != b.form()) {
      return KeyDifference.QUOTES;
    }
    if (first.fields().size() != second.fields().size()) {
      return KeyDifference.OMITTED_FIELD;
    }
    return first.compact().equals(second.compact())
        ? KeyDifference.JSON_SPACING
        : KeyDifference.JSON_FIELD_ORDER;
  }

  /** In JSON, 7 and "7" are two values. */
  private static boolean quotesDiffer(JsonKeys.Parsed a, JsonKeys.Parsed b) {
    return a.fields().entrySet().stream()
        .anyMatch(
            field -> {
              String other = b.fields().get(field.getKey());
              return other != null && other.startsWith("\"") != field.getValue().startsWith("\"");
            });
  }

  private static boolean isSerializedAlike(DecodedKey a, DecodedKey b) {
    if (a.schema() != null && b.schema() != null) {
      return a.schema().schema().format() == b.schema().schema().format();
    }
    return a.body().equals(b.body()) || a.syntax() == b.syntax();
  }

  private static boolean namesDiffer(DecodedKey a, DecodedKey b) {
    return a.type() != null && b.type() != null && !a.type().equals(b.type());
  }

  private static boolean isBinary(DecodedKey key) {
    return key.syntax() == Syntax.BY_SCHEMA
        || key.syntax() == Syntax.AVRO_STRING
        || key.syntax() == Syntax.PROTOBUF;
  }

  private static boolean isProtobuf(DecodedKey key) {
    return key.syntax() == Syntax.PROTOBUF
        || (key.schema() != null && key.schema().schema().format() == KeySchema.Format.PROTOBUF);
  }

  private static Key indexes(DecodedKey key) {
    byte[] body = key.body().bytes();
    return Key.of(body, 0, Math.max(0, SchemalessBody.protobufFields(body, 0, body.length)));
  }
}

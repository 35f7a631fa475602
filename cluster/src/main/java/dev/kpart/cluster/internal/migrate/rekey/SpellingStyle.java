package dev.kpart.cluster.internal.migrate.rekey;

import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemalessBody;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a key's bytes show apart from its values. Keys of one style come from one way of
 * serializing.
 *
 * @param layout the names, order and spacing of its fields
 */
record SpellingStyle(
    @Nullable SchemaId prefix,
    DecodedKey.Syntax syntax,
    @Nullable SchemaId schema,
    @Nullable String type,
    JsonKeys.@Nullable Envelope envelope,
    String layout) {
  private static final Pattern JSON_TOKEN =
      Pattern.compile("(\"(?:[^\"\\\\]++|\\\\.)*+\")(\\s*+:)?|-?\\d[\\d.eE+-]*+|true|false");

  static SpellingStyle of(DecodedKey key) {
    RegisteredSchema schema = key.schema();
    return new SpellingStyle(
        key.schemaId(),
        key.syntax(),
        schema == null ? null : schema.id(),
        key.type(),
        key.envelope(),
        layout(key));
  }

  /** Unlike its hash code, this is the same in every run. */
  int id() {
    return toString().hashCode();
  }

  static boolean isJson(DecodedKey key) {
    RegisteredSchema schema = key.schema();
    return schema == null
        ? key.syntax() == DecodedKey.Syntax.JSON
        : schema.schema().format() == KeySchema.Format.JSON_SCHEMA;
  }

  private static String layout(DecodedKey key) {
    if (isJson(key)) {
      return JSON_TOKEN
          .matcher(key.body().text())
          .replaceAll(token -> token.group(2) != null ? "$0" : token.group(1) != null ? "\"" : "0");
    }
    if (key.syntax() == DecodedKey.Syntax.CONNECT_STRUCT) {
      return key.fields().keySet().toString();
    }
    RegisteredSchema schema = key.schema();
    if (schema == null
        ? key.syntax() != DecodedKey.Syntax.PROTOBUF
        : schema.schema().format() != KeySchema.Format.PROTOBUF) {
      return "";
    }
    // Fields with their default are left out, so only whether they rise is the same for all keys.
    byte[] body = key.body().bytes();
    List<Integer> numbers = SchemalessBody.fieldNumbers(body);
    return HexFormat.of()
            .formatHex(body, 0, Math.max(0, SchemalessBody.protobufFields(body, 0, body.length)))
        + (numbers.equals(numbers.stream().sorted().toList()) ? "" : " unsorted");
  }
}

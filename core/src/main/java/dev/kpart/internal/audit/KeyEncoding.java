package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.Canonicalizer;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.WireFormat;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How keys are serialized.
 *
 * @param schemaIds the ids in front of wire-format keys; empty for every other kind
 */
public record KeyEncoding(Kind kind, List<Integer> schemaIds) {
  /** In the order in which ties are settled. */
  public enum Kind {
    CONNECT_JSON("Connect JSON"),
    JSON("JSON"),
    JSON_STRING("JSON string"),
    BINARY("binary"),
    INT("int"),
    LONG("long"),
    WIRE_FORMAT("Confluent wire format"),
    TEXT("utf-8");

    private final String title;

    Kind(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }
  }

  /** Returns the encoding of most of a sample's keys, or null for an empty sample. */
  static @Nullable KeyEncoding of(
      List<Pair> sample, KeyShapes shapes, Canonicalizer canonicalizer) {
    Map<Kind, Long> votes = new EnumMap<>(Kind.class);
    sample.forEach(pair -> votes.merge(kind(pair.key(), shapes, canonicalizer), 1L, Long::sum));
    return votes.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .map(
            kind ->
                new KeyEncoding(kind, kind == Kind.WIRE_FORMAT ? shapes.schemaIds() : List.of()))
        .orElse(null);
  }

  private static Kind kind(Key key, KeyShapes shapes, Canonicalizer canonicalizer) {
    byte[] bytes = key.bytes();
    if (WireFormat.schemaId(bytes, 0, bytes.length) > 0 && shapes.isWireFormat()) {
      return Kind.WIRE_FORMAT;
    }
    if (!Utf8.isText(bytes, 0, bytes.length) || shapes.isBinaryLength(bytes.length)) {
      return switch (bytes.length) {
        case Long.BYTES -> Kind.LONG;
        case Integer.BYTES -> Kind.INT;
        default -> Kind.BINARY;
      };
    }
    JsonKeys.Parsed json = canonicalizer.forms(key).json();
    if (json == null) {
      return Kind.TEXT;
    }
    return json.enveloped() ? Kind.CONNECT_JSON : bytes[0] == '"' ? Kind.JSON_STRING : Kind.JSON;
  }

  @Override
  public String toString() {
    return schemaIds.isEmpty()
        ? kind.title()
        : (schemaIds.size() == 1 ? "schema id " : "schema ids ") + Words.list(schemaIds, 3);
  }
}

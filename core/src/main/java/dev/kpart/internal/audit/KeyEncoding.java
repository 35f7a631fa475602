package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.keys.Canonicalizer;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.WireFormat;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How keys are serialized.
 *
 * @param schemaId the id in front of wire-format keys; 0 for every other kind
 */
public record KeyEncoding(Kind kind, int schemaId) {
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
    Map<KeyEncoding, Long> votes =
        new TreeMap<>(
            Comparator.comparing(KeyEncoding::kind).thenComparingInt(KeyEncoding::schemaId));
    sample.forEach(pair -> votes.merge(of(pair.key(), shapes, canonicalizer), 1L, Long::sum));
    return votes.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  private static KeyEncoding of(Key key, KeyShapes shapes, Canonicalizer canonicalizer) {
    int schemaId = WireFormat.schemaId(key.bytes(), 0, key.length());
    return schemaId > 0 && shapes.isWireFormat()
        ? new KeyEncoding(Kind.WIRE_FORMAT, schemaId)
        : new KeyEncoding(unframedKind(key, shapes, canonicalizer), 0);
  }

  private static Kind unframedKind(Key key, KeyShapes shapes, Canonicalizer canonicalizer) {
    byte[] bytes = key.bytes();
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
    return kind == Kind.WIRE_FORMAT ? "schema id " + schemaId : kind.title();
  }
}

package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.keys.Canonicalizer;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.WireFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names the way that most of a sample's keys are serialized. */
final class KeyEncoding {
  private KeyEncoding() {}

  /** Returns null for an empty sample. */
  static @Nullable String of(List<Pair> sample, KeyShapes shapes, Canonicalizer canonicalizer) {
    Map<String, Long> votes =
        sample.stream()
            .collect(
                Collectors.groupingBy(
                    pair -> of(pair.key(), shapes, canonicalizer),
                    TreeMap::new,
                    Collectors.counting()));
    return votes.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  private static String of(Key key, KeyShapes shapes, Canonicalizer canonicalizer) {
    byte[] bytes = key.bytes();
    int schemaId = WireFormat.schemaId(bytes, 0, bytes.length);
    if (schemaId > 0 && shapes.isWireFormat()) {
      return "schema id " + schemaId;
    }
    if (!Canonicalizer.isText(bytes, 0, bytes.length) || shapes.isBinaryLength(bytes.length)) {
      return bytes.length == Long.BYTES ? "long" : bytes.length == Integer.BYTES ? "int" : "binary";
    }
    JsonKeys.Parsed json = canonicalizer.forms(key).json();
    return json == null
        ? "utf-8"
        : json.enveloped() ? "Connect JSON" : bytes[0] == '"' ? "JSON string" : "JSON";
  }
}

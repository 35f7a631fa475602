package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides which keys with one canonical hash really spell one logical key, and how they differ. */
public record Spellings(KeyCodecs codecs, KeyShapes shapes) implements Serializable {

  /** One logical key in several partitions, and the two of its spellings that show the cause. */
  record Lookalike(
      List<KeyRows> spellings, KeyDifference difference, KeyRows first, KeyRows second) {}

  private record Spelling(KeyRows rows, DecodedKey decoded) {}

  /** Every pair is compared, so a key with absurdly many spellings is judged by its first ones. */
  private static final int MOST_COMPARED = 32;

  List<Lookalike> lookalikes(List<KeyRows> candidates) {
    List<Lookalike> found = new ArrayList<>();
    for (List<Spelling> logicalKey : group(candidates)) {
      Lookalike lookalike = describe(logicalKey);
      if (lookalike != null) {
        found.add(lookalike);
      }
    }
    return found;
  }

  /** Returns the candidates sorted into logical keys. */
  public List<List<KeyRows>> logicalKeys(List<KeyRows> candidates) {
    return group(candidates).stream()
        .map(key -> key.stream().map(Spelling::rows).toList())
        .toList();
  }

  private Collection<List<Spelling>> group(List<KeyRows> candidates) {
    Map<Key, List<Spelling>> logicalKeys = new TreeMap<>();
    for (KeyRows rows : candidates) {
      Key key = rows.key();
      DecodedKey decoded = codecs.decode(key);
      boolean isLiteral =
          decoded.schemaId() > 0 ? !shapes.isWireFormat() : shapes.isBinaryLength(rows.length());
      Key logical =
          isLiteral ? key : shapes.isCaseSensitive() ? decoded.trimmed() : decoded.folded();
      logicalKeys
          .computeIfAbsent(logical, unused -> new ArrayList<>())
          .add(new Spelling(rows, decoded));
    }
    return logicalKeys.values();
  }

  private @Nullable Lookalike describe(List<Spelling> spellings) {
    List<KeyRows> all = spellings.stream().map(Spelling::rows).toList();
    Lookalike surest = null;
    for (int i = 1; i < Math.min(spellings.size(), MOST_COMPARED); i++) {
      for (int j = 0; j < i; j++) {
        KeyRows a = all.get(j);
        KeyRows b = all.get(i);
        if (a.size() > 1 || b.size() > 1 || a.partition(0) != b.partition(0)) {
          KeyDifference difference = difference(spellings.get(j), spellings.get(i));
          if (surest == null || difference.compareTo(surest.difference()) < 0) {
            surest = new Lookalike(all, difference, a, b);
          }
        }
      }
    }
    return surest;
  }

  private KeyDifference difference(Spelling a, Spelling b) {
    KeyDifference difference = a.decoded().differenceFrom(b.decoded());
    int idA = a.decoded().schemaId();
    int idB = b.decoded().schemaId();
    return difference == KeyDifference.SCHEMAS_SIDE_BY_SIDE
            && (shapes.succeeded(idA, idB) || shapes.succeeded(idB, idA))
        ? KeyDifference.SCHEMA_CHANGED
        : difference;
  }
}

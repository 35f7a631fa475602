package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.keys.Canonicalizer;
import dev.kpart.internal.keys.Canonicalizer.Forms;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides which keys with one canonical hash really spell one logical key, and how they differ. */
record Spellings(Canonicalizer canonicalizer, KeyShapes shapes) implements Serializable {

  /** How two spellings differ, the surest causes first. */
  enum Cause {
    SCHEMA_CHANGED(true),
    JSON_ENVELOPE(true),
    JSON_FIELD_ORDER(true),
    JSON_SPACING(true),
    QUOTES(true),
    SCHEMAS_SIDE_BY_SIDE(false),
    SPACES(false),
    CASE(false);

    /** Whether the spellings are surely one key, and not perhaps two. */
    final boolean certain;

    Cause(boolean certain) {
      this.certain = certain;
    }
  }

  /** One logical key in several partitions, and the two of its spellings that show the cause. */
  record Lookalike(List<KeyRows> spellings, Cause cause, KeyRows first, KeyRows second) {}

  private record Spelling(KeyRows rows, Forms forms) {}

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
  List<List<KeyRows>> logicalKeys(List<KeyRows> candidates) {
    return group(candidates).stream()
        .map(key -> key.stream().map(Spelling::rows).toList())
        .toList();
  }

  private Collection<List<Spelling>> group(List<KeyRows> candidates) {
    Map<Key, List<Spelling>> logicalKeys = new TreeMap<>();
    for (KeyRows rows : candidates) {
      Key key = rows.key();
      Forms forms = canonicalizer.forms(key);
      boolean isLiteral =
          schemaId(rows) > 0 ? !shapes.isWireFormat() : shapes.isBinaryLength(rows.length());
      Key logical = isLiteral ? key : shapes.isCaseSensitive() ? forms.trimmed() : forms.folded();
      logicalKeys
          .computeIfAbsent(logical, unused -> new ArrayList<>())
          .add(new Spelling(rows, forms));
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
          Cause cause = cause(spellings.get(j), spellings.get(i));
          if (surest == null || cause.compareTo(surest.cause()) < 0) {
            surest = new Lookalike(all, cause, a, b);
          }
        }
      }
    }
    return surest;
  }

  private Cause cause(Spelling a, Spelling b) {
    int idA = schemaId(a.rows());
    int idB = schemaId(b.rows());
    if (idA > 0 && idB > 0) {
      return shapes.succeeded(idA, idB) || shapes.succeeded(idB, idA)
          ? Cause.SCHEMA_CHANGED
          : Cause.SCHEMAS_SIDE_BY_SIDE;
    }
    if (!a.forms().decoded().equals(b.forms().decoded())) {
      return a.forms().trimmed().equals(b.forms().trimmed()) ? Cause.SPACES : Cause.CASE;
    }
    JsonKeys.Parsed jsonA = a.forms().json();
    JsonKeys.Parsed jsonB = b.forms().json();
    if ((jsonA != null && jsonA.enveloped()) || (jsonB != null && jsonB.enveloped())) {
      return Cause.JSON_ENVELOPE;
    }
    if (jsonA == null || jsonB == null || isQuoted(a.rows()) != isQuoted(b.rows())) {
      return Cause.QUOTES;
    }
    return jsonA.compact().equals(jsonB.compact()) ? Cause.JSON_SPACING : Cause.JSON_FIELD_ORDER;
  }

  private static boolean isQuoted(KeyRows key) {
    return key.array()[key.offset()] == '"';
  }

  private static int schemaId(KeyRows key) {
    return WireFormat.schemaId(key.array(), key.offset(), key.length());
  }
}

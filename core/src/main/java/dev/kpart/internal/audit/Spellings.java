package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.DecodedKey.Syntax;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.SameKey;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides which keys with one canonical hash really spell one logical key, and how they differ.
 *
 * @param acrossTypes whether two record types with equal fields count as one key, as in a join
 */
public record Spellings(TopicKeys topic, boolean acrossTypes) implements Serializable {
  /** One key's rows, and what its bytes are taken to mean. */
  public record Spelling(KeyRows rows, DecodedKey decoded) {}

  /** One logical key in several partitions, and the two of its spellings that show the cause. */
  record Lookalike(
      List<KeyRows> spellings, KeyDifference difference, Spelling first, Spelling second) {}

  /** Every pair is compared, so a key with absurdly many spellings is judged by its first ones. */
  private static final int MOST_COMPARED = 32;

  List<Lookalike> lookalikes(List<KeyRows> candidates) {
    return logicalKeys(candidates).stream().map(this::describe).filter(Objects::nonNull).toList();
  }

  /** Returns the candidates sorted into logical keys. */
  public List<List<Spelling>> logicalKeys(List<KeyRows> candidates) {
    Map<Object, List<List<Spelling>>> byValues = new LinkedHashMap<>();
    for (KeyRows rows : candidates) {
      Spelling spelling = new Spelling(rows, read(rows.key()));
      // Keys with the same values in other fields share a hash too, and they can be many.
      Object values =
          candidates.size() > MOST_COMPARED
              ? List.copyOf(spelling.decoded().trimmed(true).values())
              : "";
      List<List<Spelling>> keys = byValues.computeIfAbsent(values, unused -> new ArrayList<>());
      keys.stream()
          .limit(MOST_COMPARED)
          .filter(
              key ->
                  key.stream().limit(MOST_COMPARED).allMatch(other -> areOneKey(other, spelling)))
          .findFirst()
          .ifPresentOrElse(
              key -> key.add(spelling), () -> keys.add(new ArrayList<>(List.of(spelling))));
    }
    return byValues.values().stream().flatMap(List::stream).toList();
  }

  /**
   * Decodes a key, but takes nothing from its bytes that the topic's other keys do not bear out.
   */
  public DecodedKey read(Key key) {
    DecodedKey decoded = topic.decoder().decode(key);
    SchemaId id = decoded.schemaId();
    if (decoded.syntax() == Syntax.BY_SCHEMA || (decoded.syntax() == Syntax.OPAQUE && id == null)) {
      return decoded;
    }
    if (id != null && !topic.hasPrefixes()) {
      return DecodedKey.opaque(null, key);
    }
    boolean isBorneOut =
        switch (decoded.syntax()) {
          case AVRO_STRING, PROTOBUF ->
              (id == null && !topic.headerIds().isEmpty())
                  || (topic.hasPrefixes() && topic.shapes().shows(decoded.syntax(), id));
          default ->
              id != null
                  || topic.hasPrefixes()
                  || !topic.shapes().isBinaryLength(decoded.body().length());
        };
    return isBorneOut ? decoded : DecodedKey.opaque(id, decoded.body());
  }

  /** Returns how two keys with different bytes differ, or null if they are two logical keys. */
  public @Nullable KeyDifference difference(DecodedKey a, DecodedKey b) {
    KeyDifference difference =
        !acrossTypes && SameKey.areTwoTypes(a, b) ? null : SameKey.difference(a, b);
    if (difference == null
        || (difference == KeyDifference.CASE && topic.shapes().isCaseSensitive())) {
      return null;
    }
    SpellingUse one = topic.shapes().useOf(a);
    SpellingUse other = topic.shapes().useOf(b);
    boolean inSuccession =
        difference.inSuccession() != difference
            && one != null
            && other != null
            && (one.precedes(other) || other.precedes(one));
    return inSuccession ? difference.inSuccession() : difference;
  }

  private boolean areOneKey(Spelling a, Spelling b) {
    return isSpelledAlike(a, b) || difference(a.decoded(), b.decoded()) != null;
  }

  /** The windows of one Streams key are keys of their own in the table. */
  private static boolean isSpelledAlike(Spelling a, Spelling b) {
    return Objects.equals(a.decoded().schemaId(), b.decoded().schemaId())
        && a.decoded().body().equals(b.decoded().body());
  }

  private @Nullable Lookalike describe(List<Spelling> spellings) {
    List<KeyRows> all = spellings.stream().map(Spelling::rows).toList();
    List<Spelling> distinct = new ArrayList<>();
    for (Spelling spelling : spellings) {
      if (distinct.size() < MOST_COMPARED
          && distinct.stream().noneMatch(other -> isSpelledAlike(other, spelling))) {
        distinct.add(spelling);
      }
    }
    Lookalike surest = null;
    for (int i = 1; i < distinct.size(); i++) {
      for (int j = 0; j < i; j++) {
        Spelling a = distinct.get(j);
        Spelling b = distinct.get(i);
        boolean apart =
            a.rows().size() > 1
                || b.rows().size() > 1
                || a.rows().partition(0) != b.rows().partition(0);
        KeyDifference difference = apart ? difference(a.decoded(), b.decoded()) : null;
        if (difference != null
            && (surest == null || difference.compareTo(surest.difference()) < 0)) {
          surest = new Lookalike(all, difference, a, b);
        }
      }
    }
    return surest;
  }
}

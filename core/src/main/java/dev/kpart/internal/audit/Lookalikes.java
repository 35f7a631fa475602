package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.Spellings.Cause;
import dev.kpart.internal.audit.Spellings.Lookalike;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A pass that counts lookalike keys by cause, with an example pair of each. */
final class Lookalikes implements Summary<Lookalikes> {
  private record Example(Pair first, Pair second) implements Comparable<Example>, Serializable {
    @Override
    public int compareTo(Example other) {
      return first.compareTo(other.first);
    }
  }

  private final Spellings spellings;
  private final Map<Cause, Long> counts = new EnumMap<>(Cause.class);
  private final Map<Cause, Smallest<Example>> examples = new EnumMap<>(Cause.class);

  Lookalikes(Spellings spellings) {
    this.spellings = spellings;
  }

  @Override
  public void add(KeyRows key) {}

  @Override
  public void addSpellings(List<KeyRows> keys) {
    for (Lookalike lookalike : spellings.lookalikes(keys)) {
      counts.merge(lookalike.cause(), 1L, Long::sum);
      KeyRows first = lookalike.first();
      KeyRows second = lookalike.second();
      if (examplesOf(lookalike.cause()).wants(first.canonicalHash())) {
        // The first row of one and the last of the other, or the reverse, are different partitions.
        boolean reverse = first.partition(0) == second.partition(second.size() - 1);
        Pair a = new Pair(first.key(), first.partition(reverse ? first.size() - 1 : 0));
        Pair b = new Pair(second.key(), second.partition(reverse ? 0 : second.size() - 1));
        examplesOf(lookalike.cause()).add(first.canonicalHash(), new Example(a, b));
      }
    }
  }

  @Override
  public void merge(Lookalikes other) {
    other.counts.forEach((cause, count) -> counts.merge(cause, count, Long::sum));
    other.examples.forEach((cause, theirs) -> examplesOf(cause).merge(theirs));
  }

  long keys() {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    counts.forEach(
        (cause, count) -> {
          Example example = examplesOf(cause).items().get(0);
          String message =
              Words.count(count, "key", "is", "are")
                  + " spelled in two or more ways, which lie in different partitions: "
                  + explanation(cause)
                  + ". For example:\n"
                  + line(example.first())
                  + "\n"
                  + line(example.second());
          findings.add(
              new Finding(
                  "lookalike-keys",
                  cause.certain ? Finding.Severity.ERROR : Finding.Severity.WARNING,
                  message,
                  fix(cause)));
        });
    return findings;
  }

  private Smallest<Example> examplesOf(Cause cause) {
    return examples.computeIfAbsent(cause, unused -> new Smallest<>(1));
  }

  private static String line(Pair pair) {
    return "  " + pair.key() + "  on p" + pair.partition();
  }

  private String explanation(Cause cause) {
    String ids =
        "Confluent wire format with schema ids " + Words.list(spellings.shapes().schemaIds(), 6);
    return switch (cause) {
      case SCHEMA_CHANGED ->
          ids
              + ", one after the other. The id is hashed with the key, so a new key schema moves"
              + " keys";
      case SCHEMAS_SIDE_BY_SIDE ->
          ids + " in use side by side. They may be different entity types that share ids";
      case JSON_ENVELOPE -> "the Connect schema/payload envelope is missing from one, or differs";
      case JSON_FIELD_ORDER -> "JSON with the fields in another order";
      case JSON_SPACING -> "JSON with other spacing or escapes";
      case QUOTES -> "a quoted JSON string against the bare string";
      case SPACES -> "they differ only in surrounding spaces, which may be meant";
      case CASE -> "they differ only in letter case, which is fine if these ids are case-sensitive";
    };
  }

  private static String fix(Cause cause) {
    String moves = " That moves the keys of whoever changes: let consumers catch up first.";
    return switch (cause) {
      case SCHEMA_CHANGED ->
          "Freeze the key schema: on every producer set auto.register.schemas=false and the same"
              + " use.schema.id for the key, or use a plain string key."
              + moves;
      case SCHEMAS_SIDE_BY_SIDE ->
          "If they are one entity, have all producers use one key schema." + moves;
      case JSON_ENVELOPE ->
          "Give every connector the same key.converter.schemas.enable, or use the plain id as the"
              + " key."
              + moves;
      case JSON_FIELD_ORDER, JSON_SPACING ->
          "Use the plain id as the key, or serialize it one way everywhere: sorted fields, no"
              + " spaces."
              + moves;
      case QUOTES ->
          "Serialize the key with a string serializer everywhere, not a JSON one." + moves;
      case SPACES, CASE -> "If they are one entity, normalise the key before sending." + moves;
    };
  }
}

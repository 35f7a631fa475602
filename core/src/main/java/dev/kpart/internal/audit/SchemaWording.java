package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaChange;
import dev.kpart.internal.keys.SchemaId;
import java.util.ArrayList;
import java.util.List;

/** Words what a registry tells of a topic's key schemas, and what it could not tell. */
public final class SchemaWording {
  private SchemaWording() {}

  /** Returns a finding for each reason why the registry gave no schema. */
  public static List<Finding> ofRegistry(TopicKeys keys) {
    return keys.registryFacts().stream().map(Fact::finding).toList();
  }

  /** "Confluent wire format with schema ids 4 and 5". */
  static String framing(List<SchemaId> ids) {
    String format =
        switch (ids.isEmpty() ? SchemaId.Kind.CONFLUENT : ids.get(0).kind()) {
          case CONFLUENT, GUID -> "Confluent wire format";
          case APICURIO -> "Apicurio's format";
          case GLUE -> "AWS Glue's format";
        };
    return format + " with " + ids(ids);
  }

  public static String ids(List<SchemaId> ids) {
    return (ids.size() == 1 ? "schema id " : "schema ids ") + Words.list(ids, 6);
  }

  /** "schema id 4 (orders-key version 1)". */
  public static String name(DecodedKey key) {
    RegisteredSchema schema = key.schema();
    return "schema id "
        + (schema == null ? key.schemaId() : schema.id())
        + (schema == null || schema.versions().isEmpty()
            ? ""
            : " (%s version %s)"
                .formatted(
                    Key.of(schema.versions().get(0).subject()), schema.versions().get(0).number()));
  }

  /** Names the schemas of two decoded keys, and says what the later one changes. */
  static String change(DecodedKey a, DecodedKey b) {
    RegisteredSchema one = requireNonNull(a.schema());
    RegisteredSchema other = requireNonNull(b.schema());
    RegisteredSchema.Version before = one.versionBeside(other);
    RegisteredSchema.Version after = other.versionBeside(one);
    if (before == null || after == null) {
      return "%s against %s. The second %s".formatted(name(a), name(b), changes(a, b));
    }
    return before.number() > after.number()
        ? change(b, a)
        : "subject %s has them as version %s (schema id %s) and version %s (schema id %s). Version %s %s"
            .formatted(
                Key.of(before.subject()),
                before.number(),
                one.id(),
                after.number(),
                other.id(),
                after.number(),
                changes(a, b));
  }

  static String freeze(DecodedKey a, DecodedKey b) {
    SchemaId id = b.schemaId();
    if (id == null || id.number() == null) {
      return "Freeze the key schema: have every producer write one version of it, or use a plain"
          + " string key.";
    }
    return "Freeze the key schema: on every producer's key serializer set"
        + " auto.register.schemas=false and the same use.schema.id"
        + " (%s is the later here, and %s the earlier), or use a plain string key."
            .formatted(id, a.schemaId())
        + " In Connect, put key.converter. before each setting.";
  }

  private static String changes(DecodedKey older, DecodedKey newer) {
    KeySchema after = requireNonNull(newer.schema()).schema();
    SchemaChange change =
        SchemaChange.between(
            requireNonNull(older.schema()).schema(), older.type(), after, newer.type());
    List<String> changes = new ArrayList<>();
    if (older.type() != null && newer.type() != null && !older.type().equals(newer.type())) {
      changes.add(
          "calls the type %s and not %s".formatted(Key.of(newer.type()), Key.of(older.type())));
    }
    addFields(changes, "adds", change.added());
    addFields(changes, "removes", change.removed());
    addFields(changes, "changes the type of", change.retyped());
    if (change.reordered()) {
      changes.add("has the fields in another order");
    }
    if (change.moved()) {
      changes.add("moves the message within its file, and that place is hashed too");
    }
    return changes.isEmpty()
        ? "has the same fields, and differs only in such things as a doc or a default"
        : Words.list(changes);
  }

  private static void addFields(List<String> changes, String verb, List<String> paths) {
    if (paths.contains(DecodedKey.WHOLE)) {
      changes.add(verb + " the lone value");
    } else if (!paths.isEmpty()) {
      changes.add(
          verb
              + (paths.size() == 1 ? " the field " : " the fields ")
              + Words.list(paths.stream().map(path -> Key.of(path).quoted()).toList(), 4));
    }
  }
}

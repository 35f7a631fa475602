package dev.kpart.internal.findings;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.Fact;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.writers.KeyOnPartition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words what is wrong with the keys themselves: their spellings, and their fields. */
final class KeyFindings {
  private KeyFindings() {}

  static @Nullable Finding of(Fact fact) {
    if (fact instanceof Fact.LookalikeKeys alike) {
      KeyDifference difference = alike.difference();
      String message =
          "%s spelled in two or more ways, which lie in different partitions: %s. For example:"
              .formatted(
                  Words.count(alike.keys(), "key", "is", "are"),
                  explanation(difference, alike.schemaIds()));
      return FindingCode.LOOKALIKE_KEYS
          .errorIf(
              difference.isCertain(),
              message + line(alike.first()) + line(alike.second()),
              fix(difference))
          .about(Words.of(difference));
    }
    if (fact instanceof Fact.VaryingKeyFields varying) {
      String fields =
          Words.list(varying.fields().stream().map(field -> Key.of(field).quoted()).toList());
      return FindingCode.VARYING_KEY_FIELD
          .warning(
              "The JSON key's %s while the rest stays the same. If the rest names one entity, %s of %s entities looked at are in several partitions. For example:\n  %s\n  %s"
                  .formatted(
                      varying.fields().size() == 1
                          ? "field " + fields + " varies"
                          : "fields " + fields + " vary",
                      Words.number(varying.spread()),
                      Words.number(varying.entities()),
                      varying.first(),
                      varying.second()),
              "Move %s from the key to the value or a header. That moves keys: let consumers catch up first."
                  .formatted(fields))
          .about(String.join(",", varying.fields()));
    }
    return null;
  }

  static String title(KeyForm form) {
    return switch (form) {
      case CONNECT_JSON -> "Connect JSON";
      case JSON -> "JSON";
      case JSON_STRING -> "JSON string";
      case WIRE_FORMAT -> "Confluent wire format";
      case TEXT -> "utf-8";
      case BINARY, INT, LONG -> Words.of(form);
    };
  }

  private static String line(KeyOnPartition pair) {
    return "\n  " + pair.key() + "  on p" + pair.partition();
  }

  private static String explanation(KeyDifference difference, List<Integer> schemaIds) {
    String ids = "Confluent wire format with schema ids " + Words.list(schemaIds, 6);
    return switch (difference) {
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

  private static String fix(KeyDifference difference) {
    String moves = " That moves the keys of whoever changes: let consumers catch up first.";
    return switch (difference) {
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

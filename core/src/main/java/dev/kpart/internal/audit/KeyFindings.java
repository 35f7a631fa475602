package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyForm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words what is wrong with the keys themselves: their spellings, and their fields. */
public final class KeyFindings {
  private KeyFindings() {}

  public static @Nullable Finding of(Fact fact) {
    if (fact instanceof Fact.LookalikeKeys alike) {
      return LookalikeWording.of(alike);
    }
    if (fact instanceof Fact.VaryingKeyFields varying) {
      String fields =
          Words.list(varying.fields().stream().map(field -> Key.of(field).quoted()).toList());
      List<String> examples =
          Contrast.of(Contrast.text(varying.first()), Contrast.text(varying.second()), 60);
      return AuditCode.VARYING_KEY_FIELD
          .warning(
              "The key's %s while the rest stays the same. If the rest names one entity, %s of %s entities looked at are in several partitions. For example:\n  %s\n  %s"
                  .formatted(
                      varying.fields().size() == 1
                          ? "field " + fields + " varies"
                          : "fields " + fields + " vary",
                      Words.number(varying.spread()),
                      Words.number(varying.entities()),
                      examples.get(0),
                      examples.get(1)),
              "Move %s from the key to the value or a header. That moves keys: let consumers catch up first."
                  .formatted(fields))
          .about(String.join(",", varying.fields()));
    }
    return null;
  }

  public static String title(KeyForm form) {
    return switch (form) {
      case CONNECT_JSON -> "Connect JSON";
      case JSON -> "JSON";
      case JSON_STRING -> "JSON string";
      case CONNECT_STRUCT -> "Connect struct";
      case WIRE_FORMAT -> "Confluent wire format";
      case TEXT -> "utf-8";
      case UUID -> "UUID";
      case BINARY, INT, LONG, NONE -> Words.of(form);
    };
  }
}

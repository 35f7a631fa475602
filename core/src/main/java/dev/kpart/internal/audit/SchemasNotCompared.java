package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.SchemaId;
import java.util.ArrayList;
import java.util.List;

/** Keys have several schemas, or only some have one, and only their bytes could be compared. */
public record SchemasNotCompared(
    List<SchemaId> inPrefixes, List<SchemaId> inHeaders, long unprefixedKeys) implements Fact {

  @Override
  public Finding finding() {
    List<String> forms = new ArrayList<>();
    if (!inPrefixes.isEmpty()) {
      forms.add("are in " + SchemaWording.framing(inPrefixes));
    }
    if (!inHeaders.isEmpty()) {
      forms.add("have " + SchemaWording.ids(inHeaders) + " in a header");
    } else if (unprefixedKeys > 0) {
      forms.add(Words.count(unprefixedKeys, "other key", "has", "have") + " no id");
    }
    boolean isForeign = inPrefixes.stream().anyMatch(SchemaId::isForeign);
    return AuditCode.SCHEMAS_NOT_COMPARED.warning(
        "Keys "
            + String.join(", and ", forms)
            + ". Their bytes alone cannot show whether one key was written in several of these"
            + " forms.",
        isForeign
            ? "Compare these versions in their registry, where kpart cannot look such ids up."
            : Prose.of(
                "The schemas would settle it: name the registry that has them with %s.",
                Flag.SCHEMA_REGISTRY.to("URL")));
  }
}

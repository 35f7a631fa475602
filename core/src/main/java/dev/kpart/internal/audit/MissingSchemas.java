package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.report.ReadCode;
import java.util.List;
import java.util.SortedMap;

/** The registry gave no schema for these ids. */
public record MissingSchemas(SortedMap<SchemaId, String> reasons) implements Fact {

  @Override
  public Finding finding() {
    List<SchemaId> others = reasons.keySet().stream().skip(1).toList();
    return ReadCode.SCHEMA_NOT_FOUND.warning(
        reasons.get(reasons.firstKey())
            + (others.isEmpty()
                ? ""
                : " It gave no schema for " + SchemaWording.ids(others) + " either.")
            + " Such keys were not decoded, and are taken as bytes.",
        reasons.firstKey().isForeign()
            ? Prose.of("Save the schema in a file, and name it with %s.", Flag.KEY_SCHEMA)
            : "Check that this is the registry that the producers use.");
  }
}

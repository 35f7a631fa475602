package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import java.util.List;

/** These JSON fields spread so many of the entities looked at over several partitions. */
public record VaryingKeyFields(List<String> fields, int spread, int entities, Key first, Key second)
    implements Fact {

  @Override
  public Finding finding() {
    String names = Words.list(fields.stream().map(field -> Key.of(field).quoted()).toList());
    List<String> examples = Contrast.of(Contrast.text(first), Contrast.text(second), 60);
    return AuditCode.VARYING_KEY_FIELD
        .warning(
            "The key's %s while the rest stays the same. If the rest names one entity, %s of %s entities looked at are in several partitions. For example:\n  %s\n  %s"
                .formatted(
                    fields.size() == 1 ? "field " + names + " varies" : "fields " + names + " vary",
                    Words.number(spread),
                    Words.number(entities),
                    examples.get(0),
                    examples.get(1)),
            "Move %s from the key to the value or a header. That moves keys: let consumers catch up first."
                .formatted(names))
        .about(String.join(",", fields));
  }
}

package dev.kpart.internal.audit;

import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.writers.KeyOnPartition;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How keys are serialized.
 *
 * @param schemaIds the ids in front of wire-format keys; empty for every other form
 */
public record KeyEncoding(KeyForm form, List<SchemaId> schemaIds) {
  /** Returns the encoding of most of a sample's keys, or null for an empty sample. */
  public static @Nullable KeyEncoding of(List<KeyOnPartition> sample, TopicKeys keys) {
    Spellings spellings = new Spellings(keys, false);
    Map<KeyForm, Long> votes = new EnumMap<>(KeyForm.class);
    for (KeyOnPartition pair : sample) {
      // A header is not hashed, so bare bodies are alike whatever their lengths.
      KeyForm form = spellings.read(pair.key()).form();
      votes.merge(
          form == KeyForm.WIRE_FORMAT || keys.headerIds().isEmpty() ? form : KeyForm.BINARY,
          1L,
          Long::sum);
    }
    return votes.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .map(
            form ->
                new KeyEncoding(form, form == KeyForm.WIRE_FORMAT ? keys.prefixIds() : List.of()))
        .orElse(null);
  }
}

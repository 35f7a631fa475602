package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.WriterInference;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What kind of keys a topic has, by a sample of them.
 *
 * @param form how most are serialized; null if there are none
 * @param example one of them; null if there are none
 */
public record KeyTraits(TopicKeys keys, @Nullable KeyForm form, @Nullable Key example) {
  public static KeyTraits of(Shards shards, WriterInference writers) {
    TopicKeys keys = TopicKeys.of(shards, writers);
    List<KeyOnPartition> sample = writers.totals.sample.items();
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
    return sample.isEmpty()
        ? new KeyTraits(keys, null, null)
        : new KeyTraits(
            keys,
            Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey(),
            keys.display().of(sample.get(0).key()));
  }

  /** Returns the ids in front of wire-format keys; none for every other form. */
  public List<SchemaId> schemaIds() {
    return form == KeyForm.WIRE_FORMAT ? keys.prefixIds() : List.of();
  }
}

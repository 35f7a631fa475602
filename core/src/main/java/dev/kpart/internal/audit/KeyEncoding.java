package dev.kpart.internal.audit;

import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyForm;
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
public record KeyEncoding(KeyForm form, List<Integer> schemaIds) {
  /** Returns the encoding of most of a sample's keys, or null for an empty sample. */
  public static @Nullable KeyEncoding of(
      List<KeyOnPartition> sample, KeyShapes shapes, KeyCodecs codecs) {
    Map<KeyForm, Long> votes = new EnumMap<>(KeyForm.class);
    for (KeyOnPartition pair : sample) {
      KeyForm form = codecs.decode(pair.key()).form();
      boolean byAccident =
          form == KeyForm.WIRE_FORMAT
              ? !shapes.isWireFormat()
              : shapes.isBinaryLength(pair.key().length());
      votes.merge(byAccident ? KeyForm.ofBinary(pair.key().length()) : form, 1L, Long::sum);
    }
    return votes.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .map(
            form ->
                new KeyEncoding(form, form == KeyForm.WIRE_FORMAT ? shapes.schemaIds() : List.of()))
        .orElse(null);
  }
}

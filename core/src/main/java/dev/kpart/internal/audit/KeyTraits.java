package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.table.Shards;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What kind of keys a table holds, as the audit judges it.
 *
 * @param encoding how most keys are serialized; null if there are none
 * @param example one of the keys; null if there are none
 * @param wireFormat whether keys that start with a zero byte carry a schema id
 * @param schemaIds the ids that they carry, if they do
 * @param caseSensitive whether letter case carries information, as in Base64
 * @param numbers whether keys of four or eight bytes are binary numbers
 */
public record KeyTraits(
    @Nullable KeyEncoding encoding,
    @Nullable Key example,
    boolean wireFormat,
    List<Integer> schemaIds,
    boolean caseSensitive,
    boolean numbers) {

  public static KeyTraits of(Shards shards, Writers writers) {
    KeyShapes shapes = shards.summarize(KeyShapes::new);
    return new KeyTraits(
        KeyEncoding.of(writers.census.sample.items(), shapes, shards.canonicalizer()),
        writers.census.sample.items().stream().findFirst().map(Pair::key).orElse(null),
        shapes.isWireFormat(),
        shapes.schemaIds(),
        shapes.isCaseSensitive(),
        shapes.isBinaryLength(Long.BYTES));
  }
}

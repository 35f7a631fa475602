package dev.kpart.internal.find;

import dev.kpart.Key;
import dev.kpart.internal.audit.KeyEncoding;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.WriterInference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What kind of keys a sample holds, as the audit judges it.
 *
 * @param encoding how most keys are serialized; null if there are none
 * @param example one of the keys; null if there are none
 */
public record KeyTraits(@Nullable KeyEncoding encoding, @Nullable Key example, TopicKeys keys) {
  static KeyTraits of(Shards shards, WriterInference writers) {
    TopicKeys keys = TopicKeys.of(shards, writers);
    List<KeyOnPartition> sample = writers.totals.sample.items();
    return new KeyTraits(
        KeyEncoding.of(sample, keys),
        sample.isEmpty() ? null : keys.display().of(sample.get(0).key()),
        keys);
  }
}

package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeySchema;

/** Some keys are not values of the schema that they name. */
public record UndecodedKeys(long keys, long decodedKeys, Key example) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.UNDECODED_KEYS.warning(
        "%s of %s with a schema did not decode, and %s kept as bytes, such as %s. Such a key is damaged, is nested over %s deep, or has over %s bytes or values."
            .formatted(
                Words.number(keys),
                Words.count(keys + decodedKeys, "key"),
                keys == 1 ? "is" : "are",
                example,
                KeySchema.DEEPEST,
                Words.number(KeySchema.LARGEST)),
        keys > decodedKeys
            ? "Check that this is the registry that the producers use: another has other schemas"
                + " under the same ids."
            : null);
  }
}

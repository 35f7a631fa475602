package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import org.jspecify.annotations.Nullable;

/** Records of a Streams topic that are not on their key's partition, with one of them. */
public record MisplacedState(
    long keys, Key storedKey, int partition, @Nullable Long offset, int expected) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.MISPLACED_STATE.error(
        "Kafka Streams has %s on the wrong partition: %s is on p%s%s, and belongs on p%s."
                .formatted(
                    Words.count(keys, "key"),
                    storedKey,
                    partition,
                    offset == null ? "" : " at offset " + offset,
                    expected)
            + " Two tasks then keep their own state for one key, so counts and joins come out"
            + " wrong.",
        "A task writes to the partition that its input came from. Audit the application's input"
            + " topics to find the producer that misplaced the key, and fix it or add repartition()"
            + " before the store.");
  }
}

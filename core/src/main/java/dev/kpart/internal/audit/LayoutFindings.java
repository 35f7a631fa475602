package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.MaxwellKey;
import dev.kpart.internal.keys.StreamsKey;
import org.jspecify.annotations.Nullable;

/** Words what is particular to keys that are hashed only in part. */
public final class LayoutFindings {
  private LayoutFindings() {}

  static @Nullable Finding of(Fact fact, KeyDisplay display) {
    return fact instanceof Fact.PartlyHashed keys
        ? partlyHashed(keys)
        : fact instanceof Fact.MisplacedState state ? misplaced(state, display) : null;
  }

  public static Finding partlyHashed(Fact.PartlyHashed keys) {
    KeyLayout layout = keys.layout();
    if (layout.windowBytes() > 0) {
      return AuditCode.WINDOWED_KEYS.info(
          "These are Kafka Streams windowed keys: each is hashed without its last %s bytes, the window."
              .formatted(layout.windowBytes()),
          null);
    }
    Finding finding =
        layout instanceof MaxwellKey part
            ? maxwell(part, keys)
            : AuditCode.PARTLY_HASHED_KEYS.info(describe(layout), null);
    return finding.about(layout.id());
  }

  private static Finding maxwell(MaxwellKey part, Fact.PartlyHashed keys) {
    String field = Words.of(part).replace('-', ' ');
    String message =
        "These are Maxwell's keys, and only the %s in each is hashed (producer_partition_by=%s)."
            .formatted(field, field.replace(' ', '_'));
    if (part == MaxwellKey.PRIMARY_KEY || keys.usedPartitions() == keys.partitions()) {
      return AuditCode.PARTLY_HASHED_KEYS.info(message, null);
    }
    return AuditCode.PARTLY_HASHED_KEYS.warning(
        "%s All rows of one %s share a partition, so only %s of the %s partitions %s used."
            .formatted(
                message,
                field,
                keys.usedPartitions(),
                keys.partitions(),
                keys.usedPartitions() == 1 ? "is" : "are"),
        "To spread the rows, set producer_partition_by=primary_key in Maxwell. Order then holds for each row, and no longer for a whole %s. That moves keys: let consumers catch up first."
            .formatted(field));
  }

  private static Finding misplaced(Fact.MisplacedState state, KeyDisplay display) {
    return AuditCode.MISPLACED_STATE.error(
        "Kafka Streams has %s on the wrong partition: %s is on p%s%s, and belongs on p%s."
                .formatted(
                    Words.count(state.keys(), "key"),
                    display.of(state.storedKey()),
                    state.partition(),
                    state.offset() == null ? "" : " at offset " + state.offset(),
                    state.expected())
            + " Two tasks then keep their own state for one key, so counts and joins come out"
            + " wrong.",
        "A task writes to the partition that its input came from. Audit the application's input"
            + " topics to find the producer that misplaced the key, and fix it or add repartition()"
            + " before the store.");
  }

  private static String describe(KeyLayout layout) {
    if (layout == StreamsKey.OUTER_JOIN_STORE) {
      return "These are the keys of a Kafka Streams outer join's store: each is hashed without the"
          + " time and side before it.";
    }
    return layout == StreamsKey.FOREIGN_KEY_STORE
        ? "These are the keys of a Kafka Streams foreign-key join's store: only the foreign key in"
            + " each is hashed."
        : "These keys have the layout " + layout.id() + ", so only a part of each is hashed.";
  }
}

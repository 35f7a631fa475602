package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.MaxwellKey;
import dev.kpart.internal.keys.StreamsKey;

/** Only a part of each key is hashed, and records are on so many of the partitions. */
public record PartlyHashed(KeyLayout layout, int usedPartitions, int partitions) implements Fact {

  @Override
  public Finding finding() {

    if (layout.windowBytes() > 0) {
      return AuditCode.WINDOWED_KEYS.info(
          "These are Kafka Streams windowed keys: each is hashed without its last %s bytes, the window."
              .formatted(layout.windowBytes()),
          null);
    }
    Finding finding =
        layout instanceof MaxwellKey part
            ? maxwell(part)
            : AuditCode.PARTLY_HASHED_KEYS.info(describe(layout), null);
    return finding.about(layout.id());
  }

  private Finding maxwell(MaxwellKey part) {
    String field = Words.of(part).replace('-', ' ');
    String message =
        "These are Maxwell's keys, and only the %s in each is hashed (producer_partition_by=%s)."
            .formatted(field, field.replace(' ', '_'));
    if (part == MaxwellKey.PRIMARY_KEY || usedPartitions == partitions) {
      return AuditCode.PARTLY_HASHED_KEYS.info(message, null);
    }
    return AuditCode.PARTLY_HASHED_KEYS.warning(
        "%s All rows of one %s share a partition, so only %s of the %s partitions %s used."
            .formatted(
                message, field, usedPartitions, partitions, usedPartitions == 1 ? "is" : "are"),
        "To spread the rows, set producer_partition_by=primary_key in Maxwell. Order then holds for each row, and no longer for a whole %s. That moves keys: let consumers catch up first."
            .formatted(field));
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

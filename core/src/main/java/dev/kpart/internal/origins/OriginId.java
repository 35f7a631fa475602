package dev.kpart.internal.origins;

import dev.kpart.Key;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import org.jspecify.annotations.Nullable;

/** What the records of one origin have in common. */
public sealed interface OriginId {
  /** Returns false where the records may well be those of unrelated services. */
  default boolean isOneWriter() {
    return this instanceof Producer || (this instanceof Value field && field.value != null);
  }

  record Producer(long id) implements OriginId {}

  /** Records without a producer id, whose batches look alike. */
  record Anonymous(ClientHint hint) implements OriginId {}

  /** Records with one value of a field, or without the field if that is null. */
  record Value(@Nullable Key value) implements OriginId {}

  /** The records of all the origins that there was no room to tell apart. */
  record Overflow() implements OriginId {}

  /** Returns a record's value of the field, or without one its producer. */
  static OriginId of(RecordView record, @Nullable RecordField by) {
    if (by != null) {
      Key value = by.of(record);
      return new Value(value == null ? null : OriginPass.cut(value));
    }
    return record.producerId == RecordView.NO_PRODUCER
        ? new Anonymous(record.clientHint)
        : new Producer(record.producerId);
  }
}

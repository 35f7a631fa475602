package dev.kpart.internal.records;

import dev.kpart.Key;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.table.KeyRows;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record that a reader is at. The reader fills one view again and again, and its arrays hold
 * many records: copy what must be kept.
 */
public abstract class RecordView {
  public static final long NO_PRODUCER = -1;

  private static final Key REPAIR_HEADER = Key.of(KeyRows.REPAIR_HEADER);
  private static final byte[] NOTHING = {};

  /** A header, with its name as it was written. */
  public record Header(Key name, @Nullable Key value) {}

  /** Empty if a dump does not name it. */
  public String topic = "";

  public int partition;
  public long offset;

  /** The timestamp, or -1. */
  public long time = -1;

  public byte[] keyArray = NOTHING;
  public int keyOffset;

  /** -1 for a null key. */
  public int keyLength = -1;

  public byte[] valueArray = NOTHING;
  public int valueOffset;

  /** -1 for a tombstone. */
  public int valueLength = -1;

  public long producerId = NO_PRODUCER;
  public boolean transactional;
  public ClientHint clientHint = ClientHint.NONE;

  /**
   * The timestamps of its batch's first and latest record; -1 if the broker set them, or unknown.
   */
  public long batchFirstTime = -1;

  public long batchLastTime = -1;

  /** Returns the record with the key that it was written with, if a field stands in for that. */
  public RecordView asWritten() {
    return this;
  }

  /** Returns the headers in the order in which they were written. */
  public abstract List<Header> headers();

  /** Returns the last header with this name, if there is one. */
  public @Nullable Header lastHeader(Key name) {
    return headers().stream()
        .filter(header -> header.name().equals(name))
        .reduce((a, b) -> b)
        .orElse(null);
  }

  /** Returns the id of the key's or the value's schema, if a header holds it. */
  public @Nullable SchemaId headerSchemaId(SchemaId.Headers names) {
    return SchemaId.inHeaders(
        names,
        name -> {
          Header header = lastHeader(name);
          return header == null ? null : header.value();
        });
  }

  protected final void setKey(@Nullable ByteBuffer key) {
    keyArray = key == null ? NOTHING : key.array();
    keyOffset = key == null ? 0 : key.arrayOffset() + key.position();
    keyLength = key == null ? -1 : key.remaining();
  }

  protected final void setValue(@Nullable ByteBuffer value) {
    valueArray = value == null ? NOTHING : value.array();
    valueOffset = value == null ? 0 : value.arrayOffset() + value.position();
    valueLength = value == null ? -1 : value.remaining();
  }

  /** Returns whether this is a tombstone of kpart repair, which says nothing of who writes. */
  public boolean isRepair() {
    return valueLength < 0 && keyLength >= 0 && lastHeader(REPAIR_HEADER) != null;
  }

  public @Nullable Key key() {
    return keyLength < 0 ? null : Key.of(keyArray, keyOffset, keyLength);
  }

  public @Nullable Key value() {
    return valueLength < 0 ? null : Key.of(valueArray, valueOffset, valueLength);
  }

  /** Returns a view that may be kept. */
  public RecordView copy() {
    return DerivedRecord.copyOf(this);
  }
}

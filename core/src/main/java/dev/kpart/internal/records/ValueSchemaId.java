package dev.kpart.internal.records;

import dev.kpart.Key;
import dev.kpart.internal.keys.WireFormat;
import org.jspecify.annotations.Nullable;

/** The id that a registry's serializer has put before a record's value. */
public enum ValueSchemaId implements RecordField {
  FIELD;

  @Override
  public String label() {
    return "value:schema-id";
  }

  @Override
  public @Nullable Key of(RecordView record) {
    int id = WireFormat.schemaId(record.valueArray, record.valueOffset, record.valueLength);
    return id < 0 ? null : Key.of(Integer.toString(id));
  }
}

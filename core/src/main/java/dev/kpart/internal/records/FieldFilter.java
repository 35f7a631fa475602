package dev.kpart.internal.records;

import dev.kpart.Key;

/** Selects the records whose field has one value. Thread-safe. */
public final class FieldFilter {
  private final RecordField field;
  private final Key value;
  private volatile boolean sawField;
  private volatile boolean sawRecord;

  public FieldFilter(RecordField field, Key value) {
    this.field = field;
    this.value = value;
  }

  public RecordField field() {
    return field;
  }

  public boolean matches(RecordView record) {
    Key found = field.of(record);
    // Written once only, since every thread reads these for every record.
    if (!sawField && (found != null || !sawRecord)) {
      sawRecord = true;
      if (found != null) {
        sawField = true;
      }
    }
    return value.equals(found);
  }

  /** Returns whether records were tried, and none of them had the field at all. */
  public boolean missesField() {
    return sawRecord && !sawField;
  }

  /** Returns FIELD=VALUE, without the value if it is a secret. */
  public String label() {
    return field.label() + "=" + (field.isSecret() ? HeaderField.HIDDEN : value.text());
  }
}

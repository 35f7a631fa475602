package dev.kpart.internal.records;

import dev.kpart.Key;
import org.jspecify.annotations.Nullable;

/** A part of a record that the user names, such as {@code header:service}. Thread-safe. */
public interface RecordField {
  /** Returns the name as it is typed. */
  String label();

  /** Returns this record's value, or null if it has none. */
  @Nullable Key of(RecordView record);

  /** Returns whether it is a part of the record's key. */
  default boolean inKey() {
    return false;
  }

  /** Returns whether the values must not be shown. */
  default boolean isSecret() {
    return false;
  }

  /** Returns why some records could not be decoded to look for it, once they have been read. */
  default @Nullable CharSequence whyUndecoded() {
    return null;
  }
}

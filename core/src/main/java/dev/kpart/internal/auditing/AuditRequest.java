package dev.kpart.internal.auditing;

import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.writers.Expectation;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an audit of one topic is asked.
 *
 * @param by the field whose values are the origins; null for producers
 * @param sequence the field that should rise within each key; null for the timestamps
 * @param keyFrom the field to take for the key; null for the key itself
 */
public record AuditRequest(
    Expectation expectation,
    @Nullable RecordField by,
    @Nullable RecordField sequence,
    @Nullable RecordField keyFrom) {
  public static final AuditRequest PLAIN = of(Expectation.NONE);

  public AuditRequest {
    if (keyFrom != null) {
      FieldFindings.requireShowable(keyFrom);
    }
  }

  public static AuditRequest of(Expectation expectation) {
    return new AuditRequest(expectation, null, null, null);
  }

  /** Returns the fields that the records must have. */
  public List<RecordField> fields() {
    return Stream.of(by, sequence, keyFrom).filter(Objects::nonNull).toList();
  }
}

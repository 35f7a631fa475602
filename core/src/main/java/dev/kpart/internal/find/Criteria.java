package dev.kpart.internal.find;

import dev.kpart.Scheme;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.FindReport.Header;
import dev.kpart.internal.records.FieldFilter;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.writers.Expectation;
import dev.kpart.internal.writers.ExpectedWriter;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.WriterInference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a search asks of a record beside its key.
 *
 * @param where all of these must match
 * @param expected the rule by which a record is misplaced or not, if one is sure
 */
public record Criteria(List<FieldFilter> where, Rule.@Nullable Hashed expected) {
  /** Takes the scheme that was named, or else the one that an audit of the sample would expect. */
  public static Criteria of(
      List<FieldFilter> where, WriterInference sample, @Nullable Scheme named) {
    return new Criteria(
        where,
        ExpectedWriter.of(sample, Expectation.of(named)) instanceof Rule.Hashed rule
                && (named != null
                    || sample.sure().stream().anyMatch(writer -> writer.fits(rule.scheme())))
            ? rule
            : null);
  }

  public boolean matches(RecordView record) {
    for (FieldFilter filter : where) {
      if (!filter.matches(record)) {
        return false;
      }
    }
    return true;
  }

  /** Copies a record, and judges its place. A repair's tombstone is meant to be where it is. */
  public Found found(RecordView record) {
    int belongs =
        expected == null || record.keyLength < 0 || record.isRepair()
            ? Rule.NOWHERE
            : expected.place(record.keyArray, record.keyOffset, record.keyLength);
    return Found.of(
            record.partition,
            record.offset,
            record.time,
            record.key(),
            record.value(),
            record.headers().stream()
                .map(
                    header ->
                        Header.of(
                            header.name().text(),
                            header.value() == null ? null : header.value().bytes()))
                .toList())
        .writtenBy(
            record.producerId == RecordView.NO_PRODUCER ? null : record.producerId,
            belongs < 0 ? null : belongs != record.partition);
  }
}

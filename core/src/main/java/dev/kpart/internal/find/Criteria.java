package dev.kpart.internal.find;

import dev.kpart.Scheme;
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
  /** Returns the same with the rule that an audit of these writers' records would expect. */
  public Criteria expecting(WriterInference writers, @Nullable Scheme named) {
    return new Criteria(
        where,
        ExpectedWriter.of(writers, Expectation.of(named)) instanceof Rule.Hashed rule
                && (named != null
                    || writers.sure().stream().anyMatch(writer -> writer.fits(rule.scheme())))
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
}

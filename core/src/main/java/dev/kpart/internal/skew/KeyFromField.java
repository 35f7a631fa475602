package dev.kpart.internal.skew;

import dev.kpart.Finding;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.records.DerivedRecord;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Fills a key table with records as they would be if a field were their key. */
public final class KeyFromField implements AutoCloseable {

  private final RecordField field;
  private final KeyTable table;
  private final LongAdder records = new LongAdder();
  private final LongAdder without = new LongAdder();

  public KeyFromField(RecordField field, TableOptions options) {
    FieldFindings.requireShowable(field);
    this.field = field;
    table = new KeyTable(options.withMemory(options.memoryBytes() / 2));
  }

  /** Returns one thread's way into the table. */
  public RecordVisitor newVisitor() {
    RecordSink sink = table.newSink();
    return DerivedRecord.keyedBy(
        field,
        new RecordVisitor() {
          @Override
          public void accept(RecordView record) {
            records.increment();
            if (record.keyLength < 0) {
              without.increment();
            }
            sink.add(
                record.keyArray,
                record.keyOffset,
                record.keyLength,
                0,
                record.offset,
                KeyRows.NO_TIME,
                record.valueLength);
          }

          @Override
          public void close() {
            sink.close();
          }
        });
  }

  public long records() {
    return records.sum();
  }

  /** Returns how many records lack the field. */
  public long without() {
    return without.sum();
  }

  /** Places the new keys as today's are placed, and passes these notes on to the report. */
  public SkewFacts skew(
      Source today, ForecastAssumptions assumptions, List<Integer> tried, List<Finding> notes) {
    Set<Source.Column> columns =
        today.has(Source.Column.VALUE) ? Set.of(Source.Column.VALUE) : Set.of();
    table.seal(
        new Source(
            today.name(),
            today.kind(),
            assumptions.partitions(),
            columns,
            Source.KeyBytes.EXACT,
            today.compacted(),
            null,
            today.partial(),
            today.hidesRecords(),
            List.of(),
            Stream.concat(notes.stream(), today.notes().stream()).toList()));
    return SkewFacts.of(table, assumptions.forOtherKeys(), tried);
  }

  @Override
  public void close() {
    table.close();
  }
}

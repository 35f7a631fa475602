package dev.kpart.internal.find;

import dev.kpart.Key;
import dev.kpart.audit.OrderCheck.Mark;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.order.OrderFacts;
import dev.kpart.internal.order.OrderLog;
import dev.kpart.internal.order.RecentOrder;
import dev.kpart.internal.order.Sequence;
import dev.kpart.internal.order.SequenceField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import org.jspecify.annotations.Nullable;

/** Checks the order of the records that a search meets, as an audit would. Thread-safe. */
public final class FoundOrder implements AutoCloseable {
  private final @Nullable RecordField field;
  private final OrderLog log;
  private final RecordVisitor toLog;
  private final RecentOrder.@Nullable Topic marks;

  /** Goes by timestamps if there is no field. */
  public FoundOrder(@Nullable RecordField field, TableOptions options) {
    this.field = field;
    log = new OrderLog(new SequenceField(field, null), options.withThreads(1));
    toLog = log.newVisitor();
    marks = field == null ? null : new RecentOrder(options.memoryBytes()).newTopic(field);
  }

  /** Takes each partition's records in offset order, and returns a marked copy. */
  public synchronized Found add(RecordView record) {
    toLog.accept(record);

    Mark mark = marks == null ? null : marks.add(record);
    Key value = mark == null || field == null ? null : field.of(record);
    return value == null
        ? Found.of(record, null, null)
        : Found.of(record, String.valueOf(Sequence.parse(value)), mark);
  }

  /** Call once. {@code isWhole} says that each key's records have all come, in one spelling. */
  public synchronized OrderFacts facts(Source source, boolean isWhole) {
    toLog.close();
    return OrderFacts.of(field, log.count(), source, !isWhole);
  }

  @Override
  public void close() {
    log.close();
  }
}

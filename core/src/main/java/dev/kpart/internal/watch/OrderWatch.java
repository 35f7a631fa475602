package dev.kpart.internal.watch;

import dev.kpart.Finding;
import dev.kpart.audit.OrderCheck.Mark;
import dev.kpart.internal.order.OrderWording;
import dev.kpart.internal.order.RecentOrder;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import java.util.Optional;

/** Tells when a watched topic's records stop rising by their field. */
final class OrderWatch {
  /** The time that further records get to show the cause. */
  private static final long GRACE_MILLIS = 1_000;

  private static final int RECORDS_TO_MISS_A_FIELD = 20;

  private final RecordField field;
  private final RecentOrder.Topic order;
  private final Recurrence breaking;
  private long brokenSince = -1;
  long outOfOrderRecords;
  long repeatedRecords;

  OrderWatch(RecordField field, RecentOrder recent, Recurrence breaking) {
    this.field = field;
    this.breaking = breaking;
    order = recent.newTopic(field);
  }

  /** Takes a record from before the watch began, which raises nothing. */
  void addEarlier(RecordView record) {
    Mark mark = order.add(record);
    if (mark != null && mark != Mark.IN_ORDER) {
      order.reset();
    }
  }

  void add(RecordView record, long now) {
    Mark mark = order.add(record);
    if (mark != null && mark != Mark.IN_ORDER) {
      outOfOrderRecords += mark == Mark.OUT_OF_ORDER ? 1 : 0;
      repeatedRecords += mark == Mark.REPEATED ? 1 : 0;
      brokenSince = brokenSince < 0 ? now : brokenSince;
      breaking.seen(now);
    }
  }

  void forget(int partition) {
    order.forget(partition);
  }

  Optional<Finding> alarm(long now, long readUpTo) {
    if (order.recordsWithoutAny() >= RECORDS_TO_MISS_A_FIELD) {
      return Optional.of(
          FieldFindings.missing(
              field, "Order is not checked: no record has a number or a time in"));
    }
    if (brokenSince >= 0 && !breaking.holds(readUpTo) && now - brokenSince > GRACE_MILLIS) {
      brokenSince = -1;
      order.reset();
    }
    return brokenSince >= 0 && now - brokenSince >= GRACE_MILLIS
        ? Optional.of(new OrderWording(order.facts()).withExample())
        : Optional.empty();
  }
}

package dev.kpart.internal.records;

import java.util.List;
import java.util.function.Predicate;

/** Takes one thread's records. Those of a topic come in order within each partition. */
@FunctionalInterface
public interface RecordVisitor extends AutoCloseable {
  void accept(RecordView record);

  /** Returns the offset before which the reader may leave the rest of a partition unread. */
  default long wantedFrom(int partition) {
    return 0;
  }

  /** Called on the reading thread after its last record. */
  @Override
  default void close() {}

  /** Returns a visitor that passes on only the records that pass a test. */
  static RecordVisitor only(Predicate<RecordView> test, RecordVisitor visitor) {
    return new RecordVisitor() {
      @Override
      public void accept(RecordView record) {
        if (test.test(record)) {
          visitor.accept(record);
        }
      }

      @Override
      public void close() {
        visitor.close();
      }
    };
  }

  /** Returns a visitor that passes each record to all of these. */
  static RecordVisitor all(List<RecordVisitor> visitors) {
    RecordVisitor[] each = visitors.toArray(RecordVisitor[]::new);
    return new RecordVisitor() {
      @Override
      public void accept(RecordView record) {
        for (RecordVisitor visitor : each) {
          visitor.accept(record);
        }
      }

      @Override
      public void close() {
        visitors.forEach(RecordVisitor::close);
      }
    };
  }
}

package dev.kpart.internal.records;

import java.util.function.Predicate;

/** Takes one thread's records. Those of a topic come in order within each partition. */
@FunctionalInterface
public interface RecordVisitor extends AutoCloseable {
  void accept(RecordView record);

  /** Returns the offset before which the reader may leave the rest of a partition unread. */
  default long wantedFrom(int partition) {
    return 0;
  }

  /** Called after a partition's last record, by a reader that knows of it. */
  default void endPartition(int partition) {}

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
      public void endPartition(int partition) {
        visitor.endPartition(partition);
      }

      @Override
      public void close() {
        visitor.close();
      }
    };
  }

  /** Returns a visitor that passes each record to this and then to another. */
  default RecordVisitor and(RecordVisitor second) {
    RecordVisitor first = this;
    return new RecordVisitor() {
      @Override
      public void accept(RecordView record) {
        first.accept(record);
        second.accept(record);
      }

      @Override
      public void close() {
        first.close();
        second.close();
      }
    };
  }
}

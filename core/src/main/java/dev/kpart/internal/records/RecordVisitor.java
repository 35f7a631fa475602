package dev.kpart.internal.records;

/** Takes one thread's records, each partition's in order. */
@FunctionalInterface
public interface RecordVisitor extends AutoCloseable {
  void accept(RecordView record);

  /** Called on the reading thread after its last record. */
  @Override
  default void close() {}
}

package dev.kpart.internal.records;

import java.util.function.Supplier;

/** Records that can be read again. */
@FunctionalInterface
public interface RecordSource {
  /** Reads them all, with one visitor for each thread, and closes the visitors. */
  void read(Supplier<? extends RecordVisitor> visitors);
}

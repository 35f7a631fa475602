package dev.kpart.internal.locate;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import java.util.List;

/** Prints keys' placements as they come, so that any number of them take the same memory. */
public interface LocationPrinter {
  void print(Location location);

  /** Prints a record that has no key, and so no hash. */
  void printNullKey(List<Scheme> schemes, int partitions);

  /** Prints what makes the schemes agree, or returns false if the format has no room for it. */
  default boolean printAdvice(Finding advice) {
    return false;
  }

  /** Completes the output. Output that a failure cuts short is left incomplete. */
  default void finish() {}
}

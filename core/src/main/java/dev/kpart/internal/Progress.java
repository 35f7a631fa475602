package dev.kpart.internal;

/**
 * Hears how far a long job has come. Called from any thread, so call it per batch, not per record.
 */
public interface Progress {
  Progress NONE = new Progress() {};

  /** Begins a phase, such as "reading orders", of so many units; -1 if the total is not known. */
  default void start(String phase, long total, String unit) {}

  default void advance(long units) {}

  default void finish() {}
}

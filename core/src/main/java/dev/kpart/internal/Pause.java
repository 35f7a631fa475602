package dev.kpart.internal;

import java.time.Duration;

/** A wait that an interruption ends with an error. */
public final class Pause {
  private Pause() {}

  /** Waits for so long; not at all if that is negative. */
  public static void of(Duration time) {
    if (time.isZero()) {
      return;
    }
    try {
      Thread.sleep(Math.max(0, time.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IncompleteException("Interrupted; run the same command again.", e);
    }
  }
}

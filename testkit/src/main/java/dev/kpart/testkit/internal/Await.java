package dev.kpart.testkit.internal;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits on a condition, with a deadline that allows for a busy machine. */
public final class Await {
  static final Duration PATIENCE = Duration.ofMinutes(3);

  private Await() {}

  public static void until(String what, Callable<Boolean> condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      while (!condition.call()) {
        if (System.nanoTime() - deadline > 0) {
          throw new AssertionError("Gave up waiting until " + what);
        }
        Thread.sleep(25);
      }
    } catch (Exception e) {
      throw new AssertionError("Failed while waiting until " + what, e);
    }
  }
}

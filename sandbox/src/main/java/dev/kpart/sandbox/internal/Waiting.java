package dev.kpart.sandbox.internal;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for brokers, and turns whatever goes wrong into a {@link SandboxException}. */
final class Waiting {
  static final Duration PATIENCE = Duration.ofMinutes(3);

  private Waiting() {}

  interface Step {
    void run() throws Exception;
  }

  static void poll(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException("gave up after " + PATIENCE.toSeconds() + " s");
      }
      Thread.sleep(20);
    }
  }

  static void attempt(String what, Step step) {
    try {
      step.run();
    } catch (Exception e) {
      throw failure(what, e);
    }
  }

  static SandboxException failure(String what, Exception cause) {
    if (cause instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return new SandboxException("Cannot " + what + ": " + cause.getMessage(), cause);
  }
}

package dev.kpart.cli.internal;

import dev.kpart.internal.Progress;
import dev.kpart.internal.Words;
import java.io.PrintWriter;
import java.time.Instant;

/** One line for each step of a long job, where standard error is a log and not a terminal. */
record StepLog(PrintWriter err) implements Progress {
  @Override
  public void start(String phase, long total, String unit) {
    err.println(Words.time(Instant.now()) + " " + Words.escape(phase));
    err.flush();
  }
}

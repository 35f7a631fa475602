package dev.kpart.cli.internal;

import dev.kpart.internal.Progress;
import dev.kpart.internal.Times;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of the commands that can write to a cluster. */
final class WriteOptions {
  @Option(names = "--execute", description = "Do it. Without this, only a plan is printed.")
  private boolean execute;

  @Option(
      names = "--settle",
      paramLabel = "TIME",
      description =
          "How long a topic must get no record to count as stopped (default: 2s, and longer if a"
              + " producer writes seldom).")
  private @Nullable String settle;

  boolean execute() {
    return execute;
  }

  /** A run that writes leaves a trace of its steps even where standard error is a log. */
  Progress progress(Terminal terminal) {
    return execute && !terminal.showsProgress() ? new StepLog(terminal.err()) : terminal.progress();
  }

  /** Returns null if the producers' pace is to decide. */
  @Nullable Duration givenSettle() {
    return settle == null ? null : Times.duration("--settle", settle, "0s", "24h");
  }
}

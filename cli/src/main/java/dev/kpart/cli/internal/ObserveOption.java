package dev.kpart.cli.internal;

import dev.kpart.internal.Times;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that says for how long groups are watched. */
final class ObserveOption {
  @Option(
      names = "--observe",
      paramLabel = "TIME",
      description =
          "Watch groups for this long, from 1s to 1h (default: 11s, and a minute or two if commits"
              + " are rare or members come and go).")
  private @Nullable String observe;

  /** Returns null for as long as each group needs. */
  @Nullable Duration length() {
    return observe == null ? null : Times.duration("--observe", observe, "1s", "1h");
  }
}

package dev.kpart.cli.internal;

import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.internal.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose a part of a topic. */
final class RangeOptions {
  @Option(
      names = "--since",
      paramLabel = "TIME",
      description =
          "Only records stamped at or after this: an ISO time (UTC unless it says otherwise) or an"
              + " age such as 24h.")
  private @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "Only records stamped before this.")
  private @Nullable String until;

  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "Only the newest N records of each partition, for a quick look. Not for skew.")
  private @Nullable Long sample;

  /** Whether any of these flags was given. */
  boolean isGiven() {
    return since != null || until != null || sample != null;
  }

  ScanRange range() {
    Instant now = Instant.now();
    return new ScanRange(
        since == null ? null : Times.instant("--since", since, now),
        until == null ? null : Times.instant("--until", until, now),
        sample);
  }
}

package dev.kpart.cli.internal;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.BadInputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The flags that put a migration's target on another cluster. None of the source's login goes
 * there.
 */
final class TargetClusterOptions {
  @Option(
      names = "--to-bootstrap-server",
      paramLabel = "HOST:PORT",
      description = "The target's cluster (default: the source's).")
  private @Nullable String bootstrapServers;

  @Option(
      names = "--to-command-config",
      paramLabel = "FILE",
      description = "Client properties for the target's cluster.")
  private @Nullable Path commandConfig;

  @Option(
      names = "--to-profile",
      paramLabel = "NAME",
      description = "The profile of the target's cluster.")
  private @Nullable String profile;

  boolean isGiven() {
    return bootstrapServers != null || commandConfig != null || profile != null;
  }

  /** Returns null without these flags. The caller closes the connection. */
  @Nullable Connection connect(Terminal terminal, Duration timeout, long maxRate) {
    if (!isGiven()) {
      return null;
    }
    ClusterChoice choice =
        new ClusterChoice("--to-", bootstrapServers, profile, commandConfig, List.of());
    if (bootstrapServers == null && !choice.properties().containsKey("bootstrap.servers")) {
      throw new BadInputException(
          "Name the target's cluster with --to-bootstrap-server, or with bootstrap.servers among"
              + " its client properties.");
    }
    return choice.connect(terminal, timeout, maxRate);
  }
}

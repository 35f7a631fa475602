package dev.kpart.cli.internal;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.migrate.Request.Registries;
import dev.kpart.codecs.internal.registry.RegistrySettings;
import dev.kpart.codecs.internal.registry.RestRegistry;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.SchemaRegistry;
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

  @Option(
      names = "--to-schema-registry",
      paramLabel = "URL",
      description =
          "The target's schema registry, whose ids are compared with the source's (default:"
              + " schema.registry.url among its client properties).")
  private @Nullable String registry;

  /** Returns null unless both clusters have a registry. */
  @Nullable Registries registries(@Nullable SchemaRegistry ofSource, Duration timeout) {
    RegistrySettings.requireOwnLogin(
        "--to-schema-registry",
        registry,
        RegistrySettings.URL + " among the target's client properties",
        choice().properties());
    RestRegistry ofTarget =
        isGiven() ? RestRegistry.named(registry, choice().properties(), timeout) : null;
    if (ofSource instanceof RestRegistry source && ofTarget != null) {
      return new Registries(source, ofTarget);
    }
    if (registry != null) {
      throw new BadInputException(
          "--to-schema-registry needs another cluster, and the source's registry, which -r names.");
    }
    return null;
  }

  boolean isGiven() {
    return bootstrapServers != null || commandConfig != null || profile != null;
  }

  /** Returns null without these flags. The caller closes the connection. */
  @Nullable Connection connect(Terminal terminal, Duration timeout, long maxRate) {
    if (!isGiven()) {
      return null;
    }
    ClusterChoice choice = choice();
    if (bootstrapServers == null && !choice.properties().containsKey("bootstrap.servers")) {
      throw new BadInputException(
          "Name the target's cluster with --to-bootstrap-server, or with bootstrap.servers among"
              + " its client properties.");
    }
    return choice.connect(terminal, timeout, maxRate);
  }

  private ClusterChoice choice() {
    return new ClusterChoice("--to-", bootstrapServers, profile, commandConfig, List.of());
  }
}

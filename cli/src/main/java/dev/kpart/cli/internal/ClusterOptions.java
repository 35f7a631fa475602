package dev.kpart.cli.internal;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.Times;
import dev.kpart.internal.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to reach a cluster. */
final class ClusterOptions {

  @Option(
      names = {"-b", "--bootstrap-server"},
      paramLabel = "HOST:PORT",
      description =
          "The cluster (default: $"
              + BootstrapServers.VARIABLE
              + ", or else bootstrap.servers among the client properties).")
  private @Nullable String bootstrapServers;

  @Option(
      names = "--profile",
      paramLabel = "NAME",
      description =
          "Saved client properties, which 'kpart profiles' lists (default: $"
              + Profiles.VARIABLE
              + "). Other flags win over them.")
  private @Nullable String profile;

  @Option(
      names = "--command-config",
      paramLabel = "FILE",
      description =
          "Client properties for Java, kcat or librdkafka, such as those for TLS and SASL.")
  private @Nullable Path commandConfig;

  @Option(
      names = {"-X", "--command-property"},
      paramLabel = "NAME=VALUE",
      description = "One client property; it wins over the file. Repeatable.")
  private List<String> commandProperties = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Give up on a cluster that makes no progress for this long (default: 15s).")
  private String timeout = "15s";

  private @Nullable Connection connection;

  /** Connects; the caller closes the connection. */
  Connection connect(Terminal terminal) {
    return connect(terminal, RateLimit.NONE);
  }

  /** The same, to read and to write at most so many bytes a second. */
  Connection connect(Terminal terminal, long maxRate) {
    connection = choice().connect(terminal, timeout(), maxRate);
    return connection;
  }

  /** Names the cluster for a report; null if none was read. */
  @Nullable ClusterStamp stamp() {
    return connection == null ? null : connection.stamp();
  }

  /** Returns the flags that reach the same cluster, each after a space and without secrets. */
  String flags(TypedFlags typed, Connection reached) {
    String given =
        typed.shown(
            Set.of("--bootstrap-server", "--profile", "--command-config", "--command-property")
                ::contains);
    // Beside a profile that the environment names, an address would leave out its login.
    return bootstrapServers != null || profile != null || System.getenv(Profiles.VARIABLE) != null
        ? given
        : " -b " + Words.shellWord(reached.bootstrapServers()) + given;
  }

  Duration timeout() {
    return Times.duration("--timeout", timeout, "100ms", "24h");
  }

  /** The client properties from the profile, the file and -X, in Java's terms. */
  Map<String, String> properties() {
    return choice().properties();
  }

  private ClusterChoice choice() {
    return new ClusterChoice(
        ClusterChoice.MAIN, bootstrapServers, profile, commandConfig, commandProperties);
  }
}

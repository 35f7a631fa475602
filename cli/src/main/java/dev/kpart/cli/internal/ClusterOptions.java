package dev.kpart.cli.internal;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.ClientProperties;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to reach a cluster. */
final class ClusterOptions {
  private static final String VARIABLE = "KPART_BOOTSTRAP_SERVER";

  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\w+://)?(?:[\\w.-]+|\\[[\\w:.%]+]):(\\d{1,5})");

  @Option(
      names = {"-b", "--bootstrap-server"},
      paramLabel = "HOST:PORT",
      description = "The cluster (default: $" + VARIABLE + ").")
  private @Nullable String bootstrapServers;

  @Option(
      names = "--command-config",
      paramLabel = "FILE",
      description = "Java client properties, such as those for TLS and SASL.")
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

  /** Connects; the caller closes the connection. */
  Connection connect() {
    return Connection.open(servers(), properties(), timeout());
  }

  private String servers() {
    String servers = bootstrapServers != null ? bootstrapServers : System.getenv(VARIABLE);
    if (servers == null || servers.isBlank()) {
      throw new BadInputException("Name the cluster with -b HOST:PORT, or set " + VARIABLE + ".");
    }
    for (String server : servers.split(",", -1)) {
      Matcher address = ADDRESS.matcher(server.strip());
      // Not repeated in the message: a URL may hold a password.
      if (!address.matches() || Integer.parseInt(address.group(1)) > 65_535) {
        throw new BadInputException(
            "The bootstrap server must be HOST:PORT, such as localhost:9092, or several of those"
                + " with commas between.");
      }
    }
    return servers.strip();
  }

  private Duration timeout() {
    return Times.duration(timeout.matches("\\d+") ? timeout + "s" : timeout)
        .filter(limit -> limit.toMillis() >= 100 && limit.compareTo(Duration.ofDays(1)) <= 0)
        .orElseThrow(
            () ->
                new BadInputException(
                    "--timeout takes a time from 100ms to 24h, such as 15s or 2m, not "
                        + Key.of(timeout).quoted()
                        + "."));
  }

  private Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    if (commandConfig != null) {
      properties.putAll(ClientProperties.read(commandConfig));
    }
    for (String property : commandProperties) {
      int equals = property.indexOf('=');
      if (equals < 1) {
        throw new BadInputException("-X takes one client property as name=value.");
      }
      properties.put(property.substring(0, equals).strip(), property.substring(equals + 1));
    }
    return properties;
  }
}

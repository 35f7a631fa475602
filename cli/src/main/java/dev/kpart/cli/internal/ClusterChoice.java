package dev.kpart.cli.internal;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.ClientProperties;
import dev.kpart.internal.librdkafka.Librdkafka;
import dev.kpart.internal.report.ConnectionNotes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One set of flags that name a cluster, and what they come to. Each source of client properties
 * wins over the one before: the profile, the file, single properties.
 *
 * @param prefix how these flags start: {@link #MAIN}, or such as "--to-" for a second cluster, to
 *     which the environment's variables do not apply
 */
record ClusterChoice(
    String prefix,
    @Nullable String bootstrapServers,
    @Nullable String profile,
    @Nullable Path commandConfig,
    List<String> commandProperties) {
  static final String MAIN = "--";

  /** Connects; the caller closes the connection. */
  Connection connect(Terminal terminal, Duration timeout, long maxRate) {
    Map<String, String> ofProfile = ofProfile();
    Librdkafka.Translation translation = Librdkafka.translate(over(ofProfile));
    Map<String, String> properties = translation.properties();
    String named = properties.get("bootstrap.servers");
    boolean variableApplies = prefix.equals(MAIN) && (profile == null || named == null);
    String servers =
        BootstrapServers.choose(
            bootstrapServers,
            variableApplies ? System.getenv(BootstrapServers.VARIABLE) : null,
            named,
            terminal::warn);
    if (profile == null && !ofProfile.isEmpty()) {
      Librdkafka.servers(ofProfile)
          .flatMap(own -> BootstrapServers.forgottenProfile(own, servers))
          .ifPresent(terminal::warn);
    }
    ConnectionNotes.notCarriedOver(translation.notCarriedOver()).ifPresent(terminal::warn);
    Connection connection = Connection.open(servers, properties, timeout, maxRate);
    connection.onThrottled(
        () -> terminal.log("A broker's quota is throttling kpart; it goes on at that pace."));
    return connection;
  }

  /** The client properties from every source, in Java's terms. */
  Map<String, String> properties() {
    return Librdkafka.translate(over(ofProfile())).properties();
  }

  private Map<String, String> ofProfile() {
    if (profile != null) {
      return Profiles.ofUser().read(profile, prefix + "profile");
    }
    return Profiles.selected()
        .filter(unused -> prefix.equals(MAIN))
        .map(name -> Profiles.ofUser().read(name, Profiles.VARIABLE))
        .orElse(Map.of());
  }

  private Map<String, String> over(Map<String, String> ofProfile) {
    Map<String, String> ofFile =
        commandConfig == null
            ? Map.of()
            : ClientProperties.read(commandConfig, prefix + "command-config " + commandConfig);
    Map<String, String> single = new HashMap<>();
    for (String property : commandProperties) {
      int equals = property.indexOf('=');
      if (equals < 1) {
        throw new BadInputException("-X takes one client property as name=value.");
      }
      single.put(property.substring(0, equals).strip(), property.substring(equals + 1));
    }
    return Librdkafka.overlay(Librdkafka.overlay(ofProfile, ofFile), single);
  }

  /** The flags may hold a password. */
  @Override
  public String toString() {
    return prefix + "bootstrap-server " + bootstrapServers;
  }
}

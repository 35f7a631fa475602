package dev.kpart.cli.internal;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.codecs.internal.registry.RegistrySettings;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.librdkafka.Librdkafka;
import dev.kpart.internal.properties.ClientProperties;
import dev.kpart.internal.report.ConnectionNotes;
import dev.kpart.internal.report.ReadCode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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

  private static final String SERVERS = "bootstrap.servers";

  /** Client properties, and what a message calls their source. */
  private record Layer(String name, Map<String, String> properties) {
    Optional<String> servers() {
      return Librdkafka.servers(properties).filter(servers -> !servers.isBlank());
    }

    boolean isForOtherServers(Layer other) {
      return servers().isPresent()
          && other.servers().isPresent()
          && BootstrapServers.differ(servers().get(), other.servers().get());
    }

    @Override
    public String toString() {
      return name + " names " + BootstrapServers.shown(servers().orElse(""));
    }
  }

  /** Connects; the caller closes the connection. */
  Connection connect(Terminal terminal, Duration timeout, long maxRate) {
    Layer ofProfile = ofProfile();
    Layer ofFile = ofFile();
    Librdkafka.Translation translation = translation(ofProfile, ofFile);
    Map<String, String> properties = translation.properties();
    String servers = servers(ofProfile, ofFile, properties, terminal);
    ConnectionNotes.notCarriedOver(translation.notCarriedOver()).ifPresent(terminal::warn);
    TokenSources.allow(properties);
    Connection connection = Connection.open(servers, properties, timeout, maxRate);
    connection.onThrottled(
        () -> terminal.log("A broker's quota is throttling kpart; it goes on at that pace."));
    return connection;
  }

  /** The client properties from every source, in Java's terms. */
  Map<String, String> properties() {
    return translation(ofProfile(), ofFile()).properties();
  }

  /**
   * Refuses sources that name different clusters, since one's login, or a write that is meant for
   * it, would go to the other. Only an address that is typed replaces that of a source that is
   * typed too.
   */
  private String servers(
      Layer ofProfile, Layer ofFile, Map<String, String> properties, Terminal terminal) {
    Layer single = ofSingleProperties();
    Layer flag = address(prefix + "bootstrap-server", bootstrapServers);
    boolean variableApplies =
        prefix.equals(MAIN)
            && bootstrapServers == null
            && (profile == null || ofProfile.servers().isEmpty());
    Layer variable =
        address(
            BootstrapServers.VARIABLE,
            variableApplies ? Profiles.variable(BootstrapServers.VARIABLE).orElse(null) : null);
    requireOneCluster(variable, ofProfile, ofFile, single);
    requireOneCluster(ofProfile, ofFile);
    requireOneCluster(flag, single);
    if (profile == null) {
      requireOneCluster(ofProfile, flag, single);
    }
    Layer chosen =
        Stream.of(flag, variable, new Layer("-X", properties))
            .filter(layer -> layer.servers().isPresent())
            .findFirst()
            .orElseThrow(
                () ->
                    new BadInputException(
                        "Name the cluster with -b HOST:PORT or --profile NAME, or set "
                            + BootstrapServers.VARIABLE
                            + "."));
    String servers = BootstrapServers.checked(chosen.servers().orElseThrow());
    if (properties.containsKey("sasl.jaas.config")) {
      Stream.of(ofProfile, ofFile)
          .filter(chosen::isForOtherServers)
          .forEach(
              replaced ->
                  terminal.warn(
                      ReadCode.OTHER_BOOTSTRAP_SERVERS.warning(
                          "%s, and %s. The login goes to the latter.".formatted(replaced, chosen),
                          null)));
    }
    return servers;
  }

  private static Layer address(String name, @Nullable String servers) {
    return new Layer(
        name, servers == null ? Map.of() : Map.of(SERVERS, BootstrapServers.checked(servers)));
  }

  private static void requireOneCluster(Layer one, Layer... others) {
    for (Layer other : others) {
      if (one.isForOtherServers(other)) {
        throw new BadInputException(
            "%s, but %s. Nothing was sent to either; unset or leave out the one that you do not mean."
                .formatted(one, other));
      }
    }
  }

  private Librdkafka.Translation translation(Layer ofProfile, Layer ofFile) {
    Layer single = ofSingleProperties();
    for (Layer over : profile == null ? List.of(ofFile, single) : List.of(ofFile)) {
      RegistrySettings.requireOwnLogin(
          over.name,
          over.properties.get(RegistrySettings.URL),
          ofProfile.name,
          ofProfile.properties);
    }
    return Librdkafka.translate(
        Librdkafka.overlay(
            Librdkafka.overlay(ofProfile.properties, ofFile.properties), single.properties));
  }

  private Layer ofProfile() {
    String namedBy = profile == null ? Profiles.VARIABLE : prefix + "profile";
    String name =
        profile == null && prefix.equals(MAIN) ? Profiles.selected().orElse(null) : profile;
    return new Layer(
        namedBy + (profile == null ? "=" : " ") + name,
        name == null ? Map.of() : Profiles.ofUser().read(name, namedBy));
  }

  private Layer ofFile() {
    String name = prefix + "command-config " + commandConfig;
    return new Layer(
        name, commandConfig == null ? Map.of() : ClientProperties.read(commandConfig, name));
  }

  private Layer ofSingleProperties() {
    Map<String, String> single = new HashMap<>();
    for (String property : commandProperties) {
      int equals = property.indexOf('=');
      if (equals < 1) {
        throw new BadInputException("-X takes one client property as name=value.");
      }
      single.put(property.substring(0, equals).strip(), property.substring(equals + 1));
    }
    return new Layer("-X", single);
  }

  /** The flags may hold a password. */
  @Override
  public String toString() {
    return prefix + "bootstrap-server " + bootstrapServers;
  }
}

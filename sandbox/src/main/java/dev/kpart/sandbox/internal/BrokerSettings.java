package dev.kpart.sandbox.internal;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the ports of a sandbox and gives each broker its properties. */
final class BrokerSettings {
  private static final String HOST = "127.0.0.1";
  private static final String CONTROLLER = "CONTROLLER";

  private final List<Map<String, String>> addresses = new ArrayList<>();
  private final @Nullable Path keyStore;

  /** With a key store, each broker also has TLS and SASL listeners, and checks permissions. */
  BrokerSettings(int brokers, @Nullable Path keyStore) {
    this.keyStore = keyStore;
    List<String> listeners =
        keyStore == null
            ? List.of(CONTROLLER, "PLAINTEXT")
            : List.of(CONTROLLER, "PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL");
    Set<Integer> taken = new HashSet<>();
    for (int broker = 0; broker < brokers; broker++) {
      Map<String, String> ofBroker = new LinkedHashMap<>();
      listeners.forEach(listener -> ofBroker.put(listener, HOST + ":" + freePort(taken)));
      addresses.add(ofBroker);
    }
  }

  String addresses(String listener) {
    if (!addresses.get(0).containsKey(listener)) {
      throw new IllegalStateException(
          "There is no " + listener + " listener; build with secure().");
    }
    return addresses.stream().map(ofBroker -> ofBroker.get(listener)).collect(joining(","));
  }

  Properties of(int broker) throws IOException {
    int copies = addresses.size();
    Properties settings = new Properties();
    try (var defaults = BrokerSettings.class.getResourceAsStream("broker.properties")) {
      settings.load(defaults);
    }
    settings.put("node.id", String.valueOf(broker));
    settings.put("broker.rack", "rack-" + broker);
    settings.put(
        "controller.quorum.voters",
        IntStream.range(0, copies)
            .mapToObj(id -> id + "@" + addresses.get(id).get(CONTROLLER))
            .collect(joining(",")));
    settings.put(
        "listeners",
        addresses.get(broker).entrySet().stream()
            .map(listener -> listener.getKey() + "://" + listener.getValue())
            .collect(joining(",")));
    settings.put("default.replication.factor", String.valueOf(copies));
    settings.put("offsets.topic.replication.factor", String.valueOf(copies));
    settings.put("transaction.state.log.replication.factor", String.valueOf(copies));
    settings.put("transaction.state.log.min.isr", String.valueOf(copies / 2 + 1));
    settings.put("share.coordinator.state.topic.replication.factor", String.valueOf(copies));
    settings.put("share.coordinator.state.topic.min.isr", String.valueOf(copies / 2 + 1));
    settings.put("min.insync.replicas", String.valueOf(copies / 2 + 1));
    if (copies == 1) {
      // Nobody can take over, so asking the controller for leave only delays a stop.
      settings.put("controlled.shutdown.enable", "false");
    }
    if (keyStore != null) {
      settings.putAll(Security.brokerProperties(keyStore));
    }
    return settings;
  }

  /** Turns a lone broker's properties into those for ZooKeeper, on the controller's port. */
  void useZooKeeper(Properties settings) {
    String controller = addresses(CONTROLLER);
    settings.put(ZooKeeperMode.CONNECT, controller);
    settings.put("broker.id", settings.remove("node.id"));
    settings.put(
        "listeners",
        settings.getProperty("listeners").replace(CONTROLLER + "://" + controller + ",", ""));
    List.of("process.roles", "controller.listener.names", "controller.quorum.voters")
        .forEach(settings::remove);
    if (keyStore != null) {
      settings.put("authorizer.class.name", "kafka.security.authorizer.AclAuthorizer");
    }
  }

  /** Below the ephemeral range, where a client could take the port while its broker restarts. */
  private static int freePort(Set<Integer> taken) {
    IOException last = null;
    for (int attempt = 0; attempt < 100; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(20_000, 32_000);
      try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        if (taken.add(socket.getLocalPort())) {
          return port;
        }
      } catch (IOException inUse) {
        last = inUse;
      }
    }
    throw new SandboxException("Found no free port on " + HOST + ".", last);
  }
}

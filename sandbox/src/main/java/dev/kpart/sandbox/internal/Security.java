package dev.kpart.sandbox.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** The certificate and the users of a secure sandbox. Clients without SASL may do anything. */
public final class Security {
  /** The SASL/PLAIN users. None has any permission until it is granted. */
  public static final List<String> USERS = List.of("reader", "writer", "nobody");

  /** The password of every user, and of the key store. */
  public static final String PASSWORD = "sandbox-s3cret";

  private Security() {}

  /** The value of {@code sasl.jaas.config} for a client. */
  public static String jaas(String user, String password) {
    return login("username=\"" + user + "\" password=\"" + password + "\"");
  }

  /** Makes a self-signed certificate for 127.0.0.1. The file also serves as the trust store. */
  static void createKeyStore(Path file) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of(
            "-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keyalg", "EC", "-dname", "CN=sandbox"));
    command.addAll(List.of("-ext", "san=ip:127.0.0.1", "-storetype", "PKCS12"));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.waitFor() != 0) {
      throw new IOException("keytool failed: " + output);
    }
  }

  static Map<String, String> brokerProperties(Path keyStore) {
    String users =
        login(USERS.stream().map(u -> "user_" + u + "=\"" + PASSWORD + "\"").collect(joining(" ")));
    return Map.of(
        "ssl.keystore.location",
        keyStore.toString(),
        "ssl.keystore.password",
        PASSWORD,
        "ssl.keystore.type",
        "PKCS12",
        "sasl.enabled.mechanisms",
        "PLAIN",
        "listener.name.sasl_plaintext.plain.sasl.jaas.config",
        users,
        "listener.name.sasl_ssl.plain.sasl.jaas.config",
        users,
        "authorizer.class.name",
        "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users",
        "User:ANONYMOUS");
  }

  static Map<String, String> clientProperties(
      SecurityProtocol protocol, String user, Path keyStore) {
    Map<String, String> properties = new HashMap<>();
    properties.put("security.protocol", protocol.name);
    if (protocol.name.endsWith("SSL")) {
      properties.put("ssl.truststore.location", keyStore.toString());
      properties.put("ssl.truststore.password", PASSWORD);
      properties.put("ssl.truststore.type", "PKCS12");
    }
    if (protocol.name.startsWith("SASL")) {
      properties.put("sasl.mechanism", "PLAIN");
      properties.put("sasl.jaas.config", jaas(user, PASSWORD));
    }
    return properties;
  }

  private static String login(String options) {
    return PlainLoginModule.class.getName() + " required " + options + ";";
  }
}

package dev.kpart.cli.internal;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Kafka's client takes OAuth tokens only from addresses and files that the JVM allows, which guards
 * a server against the properties of its tenants. Here they are the user's own.
 */
final class TokenSources {
  private static final String URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
  private static final String FILES = "org.apache.kafka.sasl.oauthbearer.allowed.files";

  /** A list that the JVM was started with is somebody's decision, and stays as it is. */
  private static final Map<String, Boolean> IS_OURS =
      Map.of(URLS, System.getProperty(URLS) == null, FILES, System.getProperty(FILES) == null);

  private TokenSources() {}

  /** Allows exactly what these client properties name. */
  static synchronized void allow(Map<String, String> properties) {
    properties.forEach(
        (name, value) -> {
          if (name.equals("sasl.oauthbearer.token.endpoint.url")) {
            allow(URLS, value);
          } else if (name.matches("sasl\\.oauthbearer\\.assertion.*\\.file")) {
            allow(FILES, value);
          }
        });
  }

  private static void allow(String list, String source) {
    if (IS_OURS.getOrDefault(list, false)) {
      System.setProperty(
          list,
          Stream.concat(
                  Stream.of(System.getProperty(list, "").split(",", 0)), Stream.of(source.strip()))
              .filter(one -> !one.isEmpty())
              .distinct()
              .collect(Collectors.joining(",")));
    }
  }
}

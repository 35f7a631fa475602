package dev.kpart.cluster.internal;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.librdkafka.Librdkafka;
import dev.kpart.internal.properties.ClientProperties;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The user's client properties, joined with those that keep kpart's clients safe. */
record ClientSettings(String bootstrapServers, Map<String, String> user, Duration timeout) {
  private static final Pattern SECRET =
      Pattern.compile("(?i).*(password|secret|jaas|token|credential|user\\.info|\\.key$).*");

  private static final Set<String> JAAS_WORDS = Set.of("required", "username", "password");

  private static final Pattern LOGIN_CLASS =
      Pattern.compile("\\s*((?:[a-z]\\w*\\.){2,}[A-Z][\\w$]*)(?!\\S)");

  ClientSettings {
    user = Map.copyOf(user);
  }

  /**
   * With another mechanism's login module, Kafka's client retries in silence until it times out.
   */
  void requireMatchingLogin() {
    String login = user.getOrDefault("sasl.jaas.config", "");
    String mechanism = mechanism();
    String suited =
        login.contains("plain.PlainLoginModule") && !mechanism.equals("PLAIN")
            ? "PLAIN"
            : login.contains("scram.ScramLoginModule") && !mechanism.startsWith("SCRAM-")
                ? "SCRAM-SHA-256 or SCRAM-SHA-512"
                : null;
    if (suited != null && protocol().startsWith("SASL")) {
      throw new BadInputException(
          "The login module in sasl.jaas.config needs sasl.mechanism="
              + suited
              + "; change one of the two.");
    }
  }

  Map<String, Object> admin() {
    Map<String, Object> properties = common();
    // Before Kafka 3.0 a broker is asked for one group's offsets at a time, and the client takes
    // each request for a retry, before which it would back off for up to a second.
    if (!properties.containsKey("retry.backoff.ms")
        && !properties.containsKey("retry.backoff.max.ms")) {
      properties.put("retry.backoff.ms", 1);
      properties.put("retry.backoff.max.ms", 1);
    }
    // Half, so that a request to a broker that has gone silent is tried again on another.
    properties.put("request.timeout.ms", millis() / 2);
    // The client notices a request's timeout only when something wakes it, as this refresh does.
    properties.put("metadata.max.age.ms", millis() / 8);
    return properties;
  }

  private Map<String, Object> common() {
    Map<String, Object> properties = new HashMap<>();
    properties.put("client.id", "kpart");
    properties.put("reconnect.backoff.max.ms", 500);
    // Without these, an OAuth issuer that has gone silent is waited for without end.
    properties.put("sasl.login.connect.timeout.ms", millis());
    properties.put("sasl.login.read.timeout.ms", millis());
    properties.putAll(ClientProperties.usable(user));
    properties.put("bootstrap.servers", bootstrapServers);
    properties.put("enable.metrics.push", false);
    properties.putIfAbsent("metric.reporters", "");
    properties.putAll(Throttling.METRIC_SETTINGS);
    properties.put("default.api.timeout.ms", millis());
    properties.put("request.timeout.ms", millis());
    return properties;
  }

  Map<String, Object> consumer(@Nullable TopicInfo topic, Map<String, ?> overrides) {
    Map<String, Object> properties = common();
    properties.putIfAbsent("receive.buffer.bytes", -1);
    properties.put("enable.auto.commit", false);
    properties.put("allow.auto.create.topics", false);
    properties.put("auto.offset.reset", "none");
    properties.put("isolation.level", "read_committed");
    // A fetch at the end of one partition holds up the next fetch from that broker, so the wait is
    // short. But before Kafka 3.8 it is also all the time that a read from tiered storage gets.
    properties.putIfAbsent("fetch.max.wait.ms", topic == null || topic.mayBeTiered() ? 500 : 10);

    properties.putAll(overrides);
    return properties;
  }

  Map<String, Object> producer(Map<String, ?> overrides) {
    Map<String, Object> properties = common();
    properties.put("acks", "all");
    properties.put("enable.idempotence", true);
    properties.put("max.block.ms", millis());
    // Half, so that a lost request is tried again before its records expire.
    properties.put("request.timeout.ms", millis() / 2);
    // Records may wait out a quota. A Deadline ends the wait for a broker that is down.
    properties.put("delivery.timeout.ms", Integer.MAX_VALUE);
    properties.putAll(overrides);
    return properties;
  }

  List<String> addresses() {
    return Arrays.stream(bootstrapServers.split(",", -1)).map(String::strip).toList();
  }

  String protocol() {
    return Librdkafka.protocol(user);
  }

  String mechanism() {
    return user.getOrDefault("sasl.mechanism", "").strip();
  }

  /** Returns the login module and the handlers that are named. Nothing else looks like a class. */
  List<String> loginClasses() {
    return user.entrySet().stream()
        .filter(
            setting ->
                protocol().startsWith("SASL")
                    && setting.getKey().matches("sasl\\.(jaas\\.config|.*\\.class)"))
        .map(setting -> LOGIN_CLASS.matcher(setting.getValue()))
        .filter(Matcher::lookingAt)
        .map(name -> name.group(1))
        .sorted()
        .toList();
  }

  /** Blanks out every word of every secret, since Kafka quotes the part that it cannot parse. */
  String redact(String message) {
    List<String> words =
        user.entrySet().stream()
            .filter(property -> SECRET.matcher(property.getKey()).matches())
            .flatMap(property -> Arrays.stream(property.getValue().split("[\\s\"'=;]+")))
            .filter(word -> !word.isEmpty() && !JAAS_WORDS.contains(word))
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    String redacted = message;
    for (String word : words) {
      redacted = redacted.replaceAll("(?<!\\w)" + Pattern.quote(word) + "(?!\\w)", "***");
    }
    return redacted;
  }

  @Override
  public String toString() {
    return bootstrapServers;
  }

  private int millis() {
    return Math.toIntExact(timeout.toMillis());
  }
}

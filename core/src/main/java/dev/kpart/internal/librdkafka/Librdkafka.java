package dev.kpart.internal.librdkafka;

import dev.kpart.internal.BadInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns the connection settings of librdkafka and kcat into those of Kafka's Java client. */
public final class Librdkafka {
  static final String LOGIN = "sasl.jaas.config";
  static final String TRUST_STORE = "ssl.truststore.location";
  static final String KEY_STORE = "ssl.keystore.location";
  private static final String SERVERS = "bootstrap.servers";

  /** Each setting that only librdkafka has, and the Java setting that does its job. */
  private static final Map<String, String> COUNTERPARTS =
      Map.ofEntries(
          Map.entry("metadata.broker.list", SERVERS),
          Map.entry("sasl.mechanisms", "sasl.mechanism"),
          Map.entry("sasl.username", LOGIN),
          Map.entry("sasl.password", LOGIN),
          Map.entry("sasl.kerberos.principal", LOGIN),
          Map.entry("sasl.kerberos.keytab", LOGIN),
          Map.entry("sasl.oauthbearer.method", LOGIN),
          Map.entry("sasl.oauthbearer.client.id", LOGIN),
          Map.entry("sasl.oauthbearer.client.secret", LOGIN),
          Map.entry("sasl.oauthbearer.extensions", LOGIN),
          Map.entry("ssl.ca.location", TRUST_STORE),
          Map.entry("ssl.ca.pem", TRUST_STORE),
          Map.entry("ssl.certificate.location", KEY_STORE),
          Map.entry("ssl.certificate.pem", KEY_STORE),
          Map.entry("ssl.key.location", KEY_STORE),
          Map.entry("ssl.key.pem", KEY_STORE));

  private static final Pattern WITHOUT_COUNTERPART =
      Pattern.compile(
          "ssl\\.(crl\\.location|curves\\.list|sigalgs\\.list|providers|engine\\.(location|id)"
              + "|ca\\.certificate\\.stores)|enable\\.(ssl|sasl)\\..*|https\\.ca\\..*"
              + "|sasl\\.oauthbearer\\.(config|grant\\.type|metadata\\.authentication\\.type)"
              + "|plugin\\.library\\.paths");

  private static final Pattern NEVER_QUOTED =
      Pattern.compile(
          "metadata\\.broker\\.list|security\\.protocol|sasl\\.(mechanisms?|username)|ssl\\..*\\.location");

  /** These say what Java's client does anyway. */
  private static final Map<String, String> AS_IN_JAVA =
      Map.of(
          "enable.ssl.certificate.verification", "true",
          "enable.sasl.oauthbearer.unsecure.jwt", "false",
          "sasl.oauthbearer.grant.type", "client_credentials");

  /**
   * Properties that Java's client understands.
   *
   * @param notCarriedOver the names of the TLS and SASL settings that it has nothing for
   */
  public record Translation(Map<String, String> properties, List<String> notCarriedOver) {
    @Override
    public String toString() {
      return properties.keySet().toString();
    }
  }

  private Librdkafka() {}

  /** Returns whether these settings are written for librdkafka and not for Java. */
  public static boolean isDialectOf(Set<String> names) {
    return names.stream().anyMatch(Librdkafka::isOwn)
        && !names.contains(LOGIN)
        && !names.contains(TRUST_STORE);
  }

  /** Lays one set of properties over another. A setting replaces the other client's for its job. */
  public static Map<String, String> overlay(Map<String, String> under, Map<String, String> over) {
    Map<String, String> both = new HashMap<>(under);
    COUNTERPARTS.forEach(
        (own, java) -> {
          if (over.containsKey(own)) {
            both.remove(java);
          }
          if (over.containsKey(java)) {
            both.remove(own);
          }
        });
    both.putAll(over);
    return both;
  }

  /** Java's own settings pass unchanged, and win where both clients' are given for one job. */
  public static Translation translate(Map<String, String> given) {
    refuseQuotes(given);
    Map<String, String> java = new HashMap<>(given);
    java.keySet().removeIf(Librdkafka::isOwn);
    SortedSet<String> left = new TreeSet<>();
    given.forEach(
        (name, value) -> {
          if (WITHOUT_COUNTERPART.matcher(name).matches()
              && !value.equalsIgnoreCase(AS_IN_JAVA.get(name))) {
            left.add(name);
          }
        });
    servers(given).ifPresent(servers -> java.put(SERVERS, servers));
    mechanism(given).ifPresent(mechanism -> java.put("sasl.mechanism", mechanism));
    String protocol = protocol(given);
    java.computeIfPresent("security.protocol", (name, value) -> protocol);
    if (protocol.endsWith("SSL")) {
      TlsSettings.translate(given, java, left);
    }
    if (protocol.startsWith("SASL") && isDialectOf(without(given.keySet(), TRUST_STORE))) {
      SaslSettings.translate(given, java, left);
    }
    return new Translation(Map.copyOf(java), List.copyOf(left));
  }

  /** The bootstrap servers, under either name. librdkafka takes port 9092 where none is given. */
  public static Optional<String> servers(Map<String, String> given) {
    return either(given, SERVERS, "metadata.broker.list")
        .map(
            servers ->
                isDialectOf(given.keySet())
                    ? servers.replaceAll("(^|,)\\s*([\\w.-]+)\\s*(?=,|$)", "$1$2:9092")
                    : servers);
  }

  public static Optional<String> mechanism(Map<String, String> given) {
    return either(given, "sasl.mechanism", "sasl.mechanisms");
  }

  public static String protocol(Map<String, String> given) {
    return given.getOrDefault("security.protocol", "PLAINTEXT").strip().toUpperCase(Locale.ROOT);
  }

  /**
   * Neither client strips quotes. A password may really have them, so only names and paths are
   * checked.
   */
  private static void refuseQuotes(Map<String, String> given) {
    given.forEach(
        (name, value) -> {
          if (NEVER_QUOTED.matcher(name).matches() && value.strip().matches("\".*\"|'.*'")) {
            throw new BadInputException(
                "The value of "
                    + name
                    + " is in quotes; client properties are written without them.");
          }
        });
  }

  private static Optional<String> either(Map<String, String> given, String name, String alias) {
    return Optional.ofNullable(given.getOrDefault(name, given.get(alias))).map(String::strip);
  }

  private static Set<String> without(Set<String> names, String name) {
    return names.stream().filter(other -> !other.equals(name)).collect(Collectors.toSet());
  }

  private static boolean isOwn(String name) {
    return COUNTERPARTS.containsKey(name) || WITHOUT_COUNTERPART.matcher(name).matches();
  }
}

package dev.kpart.internal.librdkafka;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes Java's one JAAS line from librdkafka's separate login settings. */
final class SaslSettings {
  private static final String KAFKA = "org.apache.kafka.common.security.";
  private static final String OAUTH = "sasl.oauthbearer.";

  private SaslSettings() {}

  static void translate(Map<String, String> given, Map<String, String> java, Set<String> left) {
    String mechanism = java.getOrDefault("sasl.mechanism", "");
    if (mechanism.isEmpty() && given.containsKey("sasl.username")) {
      throw new BadInputException(
          "sasl.username is set without a mechanism; set sasl.mechanisms to PLAIN, SCRAM-SHA-256 or"
              + " SCRAM-SHA-512.");
    }
    switch (mechanism) {
      case "PLAIN" -> password("plain.PlainLoginModule", given, java);
      case "SCRAM-SHA-256", "SCRAM-SHA-512" -> password("scram.ScramLoginModule", given, java);
      case "GSSAPI", "" -> kerberos(given, java, left);
      case "OAUTHBEARER" -> oidc(given, java);
      default ->
          throw new BadInputException(
              "sasl.mechanisms takes PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, GSSAPI or OAUTHBEARER,"
                  + " not "
                  + Key.of(mechanism).quoted()
                  + ".");
    }
  }

  private static void password(String module, Map<String, String> given, Map<String, String> java) {
    login(
        java,
        KAFKA + module,
        List.of(
            option("username", required(given, "sasl.username")),
            option("password", required(given, "sasl.password"))));
  }

  private static void kerberos(
      Map<String, String> given, Map<String, String> java, Set<String> left) {
    List<String> options = new ArrayList<>();
    String keytab = given.get("sasl.kerberos.keytab");
    if (keytab == null) {
      options.add("useTicketCache=true");
    } else {
      options.add("useKeyTab=true storeKey=true " + option("keyTab", keytab));
      options.add(option("principal", required(given, "sasl.kerberos.principal")));
    }
    login(java, "com.sun.security.auth.module.Krb5LoginModule", options);
    java.putIfAbsent("sasl.kerberos.service.name", "kafka");
    // A shell command line in librdkafka, but the path of a program in Java.
    if (java.remove("sasl.kerberos.kinit.cmd") != null) {
      left.add("sasl.kerberos.kinit.cmd");
    }
  }

  private static void oidc(Map<String, String> given, Map<String, String> java) {
    if (!"oidc".equalsIgnoreCase(given.get(OAUTH + "method"))) {
      throw new BadInputException(
          "OAUTHBEARER can be carried over only with sasl.oauthbearer.method=oidc; otherwise give"
              + " Java's sasl.jaas.config and sasl.login.callback.handler.class.");
    }
    List<String> options = new ArrayList<>();
    options.add(option("clientId", required(given, OAUTH + "client.id")));
    options.add(option("clientSecret", required(given, OAUTH + "client.secret")));
    for (String extension : given.getOrDefault(OAUTH + "extensions", "").split(",", -1)) {
      String[] nameAndValue = extension.strip().split("=", 2);
      if (nameAndValue.length == 2 && nameAndValue[0].matches("[A-Za-z]+")) {
        options.add(option("extension_" + nameAndValue[0], nameAndValue[1]));
      } else if (!extension.isBlank()) {
        throw new BadInputException(
            "sasl.oauthbearer.extensions takes name=value pairs with commas between.");
      }
    }
    login(java, KAFKA + "oauthbearer.OAuthBearerLoginModule", options);
    java.putIfAbsent(
        "sasl.login.callback.handler.class", KAFKA + "oauthbearer.OAuthBearerLoginCallbackHandler");
  }

  private static void login(Map<String, String> java, String module, List<String> options) {
    java.put(Librdkafka.LOGIN, module + " required " + String.join(" ", options) + ";");
  }

  private static String option(String name, String value) {
    return name + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
  }

  private static String required(Map<String, String> given, String name) {
    String value = given.getOrDefault(name, "");
    if (value.isEmpty()) {
      throw new BadInputException(
          "The SASL login lacks " + name + "; add it to the client properties.");
    }
    return value;
  }
}

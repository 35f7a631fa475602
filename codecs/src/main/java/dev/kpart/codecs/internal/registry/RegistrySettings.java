package dev.kpart.codecs.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where a registry is and how to log in, from client properties under Confluent's names. */
public final class RegistrySettings {
  public static final String URL = "schema.registry.url";

  private static final String PREFIX = "schema.registry.";

  /** All up to the last @ is the login: a password may hold any character, escaped or not. */
  private static final Pattern ADDRESS = Pattern.compile("(?is)(https?://)?(?:(.*)@)?([^@]*?)/*");

  /** The addresses without their logins, to be tried in turn. */
  final List<URI> urls = new ArrayList<>();

  private final Map<String, String> properties;
  private @Nullable String loginInUrl;

  RegistrySettings(String addresses, Map<String, String> properties) {
    this.properties = properties;
    for (String address : addresses.strip().split("(?i)\\s*,\\s*(?=https?://)", -1)) {
      Matcher parts = ADDRESS.matcher(address);
      URI url =
          parts.matches()
              ? parse(
                  requireNonNullElse(parts.group(1), "http://").toLowerCase(Locale.ROOT)
                      + parts.group(3))
              : null;
      if (url == null) {
        // The text is not repeated, since any part of it may be a password.
        throw new BadInputException(
            Prose.of(
                "The schema registry's address is not a URL such as https://registry:8081; %s or"
                    + " %s.",
                Flag.SCHEMA_REGISTRY.after("check"), URL));
      }
      urls.add(url);
      if (parts.group(2) != null && loginInUrl == null) {
        loginInUrl = unescaped(parts.group(2));
      }
    }
  }

  private static boolean hasLogin(Map<String, String> properties) {
    return properties.keySet().stream()
        .anyMatch(name -> name.matches("(schema\\.registry\\.)?(basic|bearer)\\.auth\\..*"));
  }

  /** Returns a setting that may have schema.registry. before its name. */
  @Nullable String get(String name) {
    String value = properties.getOrDefault(PREFIX + name, properties.get(name));
    return value == null || value.isBlank() ? null : value.strip();
  }

  /** Returns the TLS settings under Kafka's names. Those that lack the prefix are the brokers'. */
  Map<String, String> tls() {
    return properties.entrySet().stream()
        .filter(setting -> setting.getKey().startsWith(PREFIX + "ssl."))
        .collect(
            Collectors.toMap(
                setting -> setting.getKey().substring(PREFIX.length()), Map.Entry::getValue));
  }

  /** Returns "user:password" for a Basic login, if there is one. */
  @Nullable String userInfo() {
    String source =
        requireNonNullElse(get("basic.auth.credentials.source"), "").toUpperCase(Locale.ROOT);
    String given = get("basic.auth.user.info");
    return switch (source) {
      case "" -> loginInUrl == null ? given : loginInUrl;
      case "URL" -> loginInUrl;
      case "USER_INFO" -> given == null ? loginInUrl : given;
      case "SASL_INHERIT" -> jaas("username") + ":" + jaas("password");
      default ->
          throw new BadInputException(
              "basic.auth.credentials.source must be URL, USER_INFO or SASL_INHERIT.");
    };
  }

  String require(String name, String why) {
    String value = get(name);
    if (value == null) {
      throw new BadInputException(why + " needs " + name + " among the client properties.");
    }
    return value;
  }

  /** Returns null unless the text is an address with a host, and with no login or query. */
  static @Nullable URI parse(String text) {
    try {
      URI url = new URI(text);
      // Java finds no host in a name with an underscore, as containers often have.
      boolean hasHost =
          url.getRawAuthority() != null
              && url.getRawAuthority().matches("([\\w.-]+|\\[[0-9a-fA-F:.]+])(:\\d{1,5})?");
      return hasHost && url.getPort() <= 0xffff && text.matches("(?i)https?://[^?#]*") ? url : null;
    } catch (URISyntaxException e) {
      return null;
    }
  }

  private String jaas(String option) {
    String why = "basic.auth.credentials.source=SASL_INHERIT";
    Matcher value =
        Pattern.compile("\\b" + option + "\\s*=\\s*([\"'])((?:\\\\.|(?!\\1).)*+)\\1")
            .matcher(require("sasl.jaas.config", why));
    if (!value.find()) {
      throw new BadInputException(why + " needs a quoted " + option + " in sasl.jaas.config.");
    }
    return value.group(2).replaceAll("\\\\(.)", "$1");
  }

  private static String unescaped(String login) {
    try {
      return URLDecoder.decode(login.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException notEscaped) {
      return login;
    }
  }

  /** Refuses an address that would get the login which the properties hold for another registry. */
  public static void requireOwnLogin(
      CharSequence namedBy, @Nullable String url, String owner, Map<String, String> properties) {
    String own = properties.getOrDefault(URL, "");
    if (url == null || url.isBlank() || own.isBlank() || !hasLogin(properties)) {
      return;
    }
    List<URI> named = new RegistrySettings(url, Map.of()).urls;
    List<URI> saved = new RegistrySettings(own, Map.of()).urls;
    if (Collections.disjoint(origins(named), origins(saved))) {
      throw new BadInputException(
          Prose.of(
              "%s names the registry %s, but %s names %s, and has a login for it. Nothing was sent"
                  + " to either; leave out the one that you do not mean.",
              namedBy, named.get(0), owner, saved.get(0)));
    }
  }

  private static List<URI> origins(List<URI> urls) {
    return urls.stream().map(url -> url.resolve("/")).toList();
  }
}

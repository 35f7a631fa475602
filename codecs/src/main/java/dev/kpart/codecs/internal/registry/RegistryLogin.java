package dev.kpart.codecs.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.SchemaRegistry;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The headers that log in to a registry: Basic, a fixed bearer token, or one from OAuth. */
final class RegistryLogin {
  private static final String SOURCE = "bearer.auth.credentials.source";

  private final RegistrySettings settings;
  private final Http http;
  private final Map<String, String> headers = new HashMap<>();
  private final boolean usesOAuth;
  private long tokenExpiry = System.nanoTime();

  RegistryLogin(RegistrySettings settings, Http http) {
    this.settings = settings;
    this.http = http;
    String source =
        requireNonNullElse(
            settings.get(SOURCE), settings.get("bearer.auth.token") == null ? "" : "STATIC_TOKEN");
    usesOAuth = source.equalsIgnoreCase("OAUTHBEARER");
    String userInfo = settings.userInfo();
    if (source.equalsIgnoreCase("STATIC_TOKEN")) {
      headers.put(
          "Authorization",
          "Bearer " + settings.require("bearer.auth.token", SOURCE + "=STATIC_TOKEN"));
    } else if (!source.isEmpty() && !usesOAuth) {
      throw new BadInputException(SOURCE + " must be STATIC_TOKEN or OAUTHBEARER.");
    } else if (userInfo != null) {
      headers.put("Authorization", basic(userInfo));
    }
    Map.of("logical.cluster", "target-sr-cluster", "identity.pool.id", "Confluent-Identity-Pool-Id")
        .forEach(
            (setting, header) ->
                Optional.ofNullable(settings.get("bearer.auth." + setting))
                    .ifPresent(value -> headers.put(header, value)));
  }

  boolean isGiven() {
    return usesOAuth || headers.containsKey("Authorization");
  }

  Map<String, String> headers() {
    if (usesOAuth && System.nanoTime() - tokenExpiry >= 0) {
      fetchToken();
    }
    return Map.copyOf(headers);
  }

  /** OAuth's client credentials grant. */
  private void fetchToken() {
    String why = SOURCE + "=OAUTHBEARER";
    URI issuer = RegistrySettings.parse(settings.require("bearer.auth.issuer.endpoint.url", why));
    if (issuer == null) {
      throw new BadInputException(
          "bearer.auth.issuer.endpoint.url is not an http or https URL without a login or query.");
    }
    String client =
        settings.require("bearer.auth.client.id", why)
            + ":"
            + settings.require("bearer.auth.client.secret", why);
    String scope = settings.get("bearer.auth.scope");
    String who = "The schema registry's token issuer at " + issuer;
    Http.Reply reply =
        http.send(
            who,
            issuer,
            Map.of("Authorization", basic(client), "Accept", "application/json"),
            "grant_type=client_credentials"
                + (scope == null ? "" : "&scope=" + URLEncoder.encode(scope, UTF_8)));
    JsonNode token = RegistryApi.json(reply.body());
    if (reply.status() != 200 || !token.path("access_token").isTextual()) {
      throw new SchemaRegistry.Unavailable(
          who
              + " refused the login (HTTP "
              + reply.status()
              + "); check bearer.auth.client.id and bearer.auth.client.secret.");
    }
    headers.put("Authorization", "Bearer " + token.get("access_token").textValue());
    tokenExpiry =
        System.nanoTime() + TimeUnit.SECONDS.toNanos(token.path("expires_in").asInt(300) / 2);
  }

  private static String basic(String userInfo) {
    return "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
  }
}

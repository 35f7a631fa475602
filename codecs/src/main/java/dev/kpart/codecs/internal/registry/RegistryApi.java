package dev.kpart.codecs.internal.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.kpart.internal.Pause;
import dev.kpart.internal.keys.SchemaRegistry.Forbidden;
import dev.kpart.internal.keys.SchemaRegistry.Unavailable;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** GETs JSON from the first of a registry's addresses that answers. For one thread at a time. */
final class RegistryApi {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<Integer> WORTH_RETRYING = Set.of(408, 429, 500, 502, 503, 504);
  private static final int ATTEMPTS = 3;
  private static final int MOST_REDIRECTS = 3;
  private static final Duration BACKOFF = Duration.ofMillis(200);

  private final List<URI> urls;
  private final Http http;
  private final RegistryLogin login;

  RegistryApi(RegistrySettings settings, Duration timeout) {
    urls = new ArrayList<>(settings.urls);
    http =
        new Http(
            RegistryTls.sockets(settings.tls()),
            !"".equals(settings.tls().get("ssl.endpoint.identification.algorithm")),
            timeout);
    login = new RegistryLogin(settings, http);
  }

  /** "The schema registry at https://registry:8081". */
  String name() {
    return "The schema registry at " + urls.get(0);
  }

  /** Returns null if there is no such thing. */
  @Nullable JsonNode get(String path) {
    Http.Reply reply = fromAnyAddress(path);
    JsonNode body = json(reply.body());
    // The registry's own codes have five digits. Any other 404 is for the path.
    if (reply.status() == 404 && body.path("error_code").asInt() / 100 == 404) {
      return null;
    }
    if (reply.status() != 200 || body.isMissingNode()) {
      throw refusal(reply);
    }
    return body;
  }

  /** The same for what not every registry has, or lets every user read. */
  @Nullable JsonNode getIfOffered(String path) {
    Http.Reply reply = fromAnyAddress(path);
    if (reply.status() == 401) {
      throw refusal(reply);
    }
    return reply.status() == 200 ? json(reply.body()) : null;
  }

  static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }

  /** The body is never quoted: a proxy may repeat the login in it. */
  private Unavailable refusal(Http.Reply reply) {
    int status = reply.status();
    String code = " (HTTP " + status + "); ";
    if (status == 403) {
      return new Forbidden(
          name()
              + " refused the login access to a schema"
              + code
              + "let it read the topic's subjects.");
    }
    return new Unavailable(
        name()
            + switch (status) {
              case 200, 404 ->
                  " does not answer as a schema registry does"
                      + code
                      + "check the URL and its path, which for Apicurio ends in /apis/ccompat/v7 or"
                      + " v6.";
              case 401 ->
                  (login.isGiven()
                          ? " refused the login" + code + "check"
                          : " needs a login" + code + "set")
                      + " basic.auth.user.info or bearer.auth.token.";
              case 429 -> " is limiting requests" + code + "try again later.";
              default -> " failed" + code + "try again later.";
            });
  }

  private Http.Reply fromAnyAddress(String path) {
    for (int tried = 1; ; tried++) {
      try {
        Http.Reply reply = withRetries(path);
        if (!WORTH_RETRYING.contains(reply.status()) || tried == urls.size()) {
          return reply;
        }
      } catch (Unavailable e) {
        if (tried == urls.size()) {
          throw e;
        }
      }
      Collections.rotate(urls, -1);
    }
  }

  private Http.Reply withRetries(String path) {
    for (int attempt = 1; ; attempt++) {
      Http.Reply reply = withinHost(URI.create(urls.get(0) + path));
      if (!WORTH_RETRYING.contains(reply.status()) || attempt == ATTEMPTS) {
        return reply;
      }
      Pause.of(BACKOFF.multipliedBy(attempt));
    }
  }

  /** Follows a redirect only to the same scheme, host and port, since the login goes with it. */
  private Http.Reply withinHost(URI first) {
    URI url = first;
    for (int redirects = 0; ; redirects++) {
      Http.Reply reply = http.send(name(), url, login.headers(), null);
      if (reply.status() / 100 != 3 || reply.location() == null) {
        return reply;
      }
      URI next = resolve(url, reply.location());
      if (next == null
          || !first.getScheme().equals(next.getScheme())
          || !first.getRawAuthority().equals(next.getRawAuthority())
          || redirects == MOST_REDIRECTS) {
        throw new Unavailable(
            name()
                + " redirects to another address, which kpart does not follow; name the registry's"
                + " own address.");
      }
      url = next;
    }
  }

  private static @Nullable URI resolve(URI base, String location) {
    try {
      return base.resolve(location);
    } catch (IllegalArgumentException notAUrl) {
      return null;
    }
  }
}

package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.kpart.testkit.internal.KeyTopics;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logins and failures, which the real registry cannot stage, on a server that imitates one. */
class RegistryFailuresIT {
  private static final String AUDIT =
      "audit --format json -n 8 -i " + KeyTopics.DIRECTORY.resolve("avro-added-field.jsonl");

  private final List<HttpServer> servers = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();

  @AfterEach
  void stopServers() {
    servers.forEach(server -> server.stop(0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ann:p%40ss@ | -X a=b | Basic YW5uOnBAc3M=",
        "'' | -X basic.auth.user.info=ann:p@ss | Basic YW5uOnBAc3M=",
        "'' | -X bearer.auth.credentials.source=STATIC_TOKEN -X bearer.auth.token=t0k | Bearer t0k"
      })
  void logsInOnlyReadsAndAsksOnceForEachId(String inUrl, String flags, String authorization) {
    String url = serve(this::answer).replace("//", "//" + inUrl);

    InProcess.typed(AUDIT + " -r " + url + " " + flags).expectExit(1);

    assertThat(requests)
        .contains("GET /schemas/ids/4 " + authorization)
        .doesNotHaveDuplicates()
        .allMatch(request -> request.startsWith("GET ") && request.endsWith(authorization));
  }

  @ParameterizedTest
  @CsvSource({
    "401, refused the login",
    "403, refused the login access",
    "429, is limiting requests",
    "500, failed (HTTP 500)",
    "200, does not answer as a schema registry"
  })
  void aRefusalIsNamedAndGivesNoVerdict(int status, String sentence) {
    String url = serve(exchange -> reply(exchange, status, "<p>ann:hunter2</p>"));

    Run.Result result =
        InProcess.typed(AUDIT + " -r " + url.replace("//", "//ann:hunter2@")).expectExit(3);

    assertThat(result.out()).isEmpty();
    assertThat(result.err().replaceAll("\\s+", " ")).contains(sentence).doesNotContain("hunter2");
  }

  @Test
  void aSlowRegistryTimesOut() {
    Run.Result result = InProcess.typed(AUDIT + " --timeout 300ms -r " + serve(exchange -> {}));

    assertThat(result.expectExit(3).err()).containsIgnoringWhitespaces("timed out");
  }

  @Test
  void oneThatIsDownCostsTheRunOnlyIfTheFlagNamedIt() {
    String down = "http://ann:hunter2@127.0.0.1:" + SharedRegistry.freePort();

    Run.Result named = InProcess.typed(AUDIT + " -r " + down).expectExit(3);
    Run.Result inProperties =
        InProcess.typed(AUDIT + " -X schema.registry.url=" + down).expectExit(0);

    assertThat(named.err())
        .containsIgnoringWhitespaces("cannot be reached")
        .doesNotContain("hunter2");
    JsonNode audit = InProcess.json(inProperties).at("/topics/0");
    assertThat(audit.get("verdict").asText()).isEqualTo("inconclusive");
    assertThat(InProcess.message(audit, "registry-unavailable")).contains("cannot be reached");
    assertThat(inProperties.out()).doesNotContain("hunter2");
  }

  @Test
  void aMissingIdIsNamedAndTheTopicIsNotOk() {
    String url =
        serve(
            exchange -> {
              if (exchange.getRequestURI().getPath().equals("/schemas/ids/5")) {
                reply(exchange, 404, "{\"error_code\":40403}");
              } else {
                answer(exchange);
              }
            });

    JsonNode audit = InProcess.json(InProcess.typed(AUDIT + " -r " + url)).at("/topics/0");

    assertThat(audit.get("verdict").asText()).isEqualTo("inconclusive");
    assertThat(InProcess.message(audit, "schema-not-found")).contains("no schema with id 5");
  }

  @Test
  void anotherRegistrysSchemasLeaveTheKeysAsBytes() {
    String url = serve(exchange -> reply(exchange, 200, "{\"schema\":\"\\\"boolean\\\"\"}"));

    JsonNode audit = InProcess.json(InProcess.typed(AUDIT + " -r " + url)).at("/topics/0");

    assertThat(audit.get("verdict").asText()).isEqualTo("inconclusive");
    assertThat(InProcess.message(audit, "undecoded-keys")).contains("kept as bytes");
  }

  @Test
  void aRedirectToAnotherServerIsNotFollowed() {
    String other = serve(this::answer);
    String url =
        serve(
            exchange -> {
              exchange.getResponseHeaders().add("Location", other + exchange.getRequestURI());
              reply(exchange, 307, "{}");
            });

    Run.Result result = InProcess.typed(AUDIT + " -X basic.auth.user.info=ann:x -r " + url);

    assertThat(result.expectExit(3).err())
        .containsIgnoringWhitespaces("redirects to another address");
    assertThat(requests).isEmpty();
  }

  @Test
  void trustsTheCertificateThatThePropertiesName(@TempDir Path directory) throws Exception {
    Path store = directory.resolve("registry.p12");
    Run.of(
            (System.getProperty("java.home")
                    + "/bin/keytool -genkeypair -keyalg EC -dname CN=registry -ext SAN=ip:127.0.0.1"
                    + " -storepass secret -keystore "
                    + store)
                .split(" ", -1))
        .finish()
        .expectExit(0);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(store.toFile(), "secret".toCharArray()), "secret".toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    String audit = AUDIT + " -r https://" + start(server, this::answer);

    assertThat(InProcess.typed(audit).expectExit(3).err())
        .containsIgnoringWhitespaces("is not trusted");
    InProcess.typed(
            audit
                + " -X schema.registry.ssl.truststore.password=secret -X"
                + " schema.registry.ssl.truststore.location="
                + store)
        .expectExit(1);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    requests.add(
        exchange.getRequestMethod()
            + " "
            + path
            + " "
            + exchange.getRequestHeaders().getFirst("Authorization"));
    reply(
        exchange,
        200,
        path.matches("/schemas/ids/\\d+")
            ? KeyTopics.schema(Integer.parseInt(path.replaceAll("\\D", ""))).toString()
            : "[]");
  }

  private static void reply(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(Staging.bytes(body));
    }
  }

  private String serve(HttpHandler handler) {
    try {
      return "http://" + start(HttpServer.create(), handler);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String start(HttpServer server, HttpHandler handler) throws IOException {
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", handler);
    server.start();
    servers.add(server);
    return "127.0.0.1:" + server.getAddress().getPort();
  }
}

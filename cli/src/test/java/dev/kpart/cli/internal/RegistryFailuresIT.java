package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.kpart.testkit.internal.KeyTopics;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import dev.kpart.testkit.internal.SharedRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.apache.kafka.clients.producer.ProducerRecord;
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
    Path store = keyStore(directory.resolve("registry.p12"));
    HttpsServer server = https(store, null);
    String audit = AUDIT + " -r https://" + start(server, this::answer);

    assertThat(InProcess.typed(audit).expectExit(3).err())
        .containsIgnoringWhitespaces("is not trusted");
    InProcess.typed(
            audit
                + " -X schema.registry.ssl.truststore.password=secret -X"
                + " schema.registry.ssl.truststore.location="
                + store)
        .expectExit(1);

    Path pem =
        Files.writeString(
            directory.resolve("ca.pem"),
            "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                .formatted(
                    Base64.getMimeEncoder()
                        .encodeToString(
                            KeyStore.getInstance(store.toFile(), "secret".toCharArray())
                                .getCertificate("mykey")
                                .getEncoded())));
    InProcess.typed(audit + " -X schema.registry.ssl.ca.location=" + pem).expectExit(1);
    assertThat(
            InProcess.typed(audit + " -X schema.registry.ssl.truststore.location=" + pem)
                .expectExit(2)
                .err())
        .contains("truststore");
  }

  @Test
  void showsItsOwnCertificateToARegistryThatWantsOne(@TempDir Path directory) throws Exception {
    Path registry = keyStore(directory.resolve("registry.p12"));
    Path client = keyStore(directory.resolve("client.p12"));
    String ssl = " -X schema.registry.ssl.";
    String audit =
        AUDIT
            + " -r https://"
            + start(https(registry, client), this::answer)
            + ssl
            + "truststore.password=secret"
            + ssl
            + "truststore.location="
            + registry;
    String showing = audit + ssl + "keystore.password=secret" + ssl + "keystore.location=";

    for (String refused : List.of(audit, showing + registry)) {
      assertThat(InProcess.typed(refused).expectExit(3).err().replaceAll("\\s+", " "))
          .containsAnyOf("client certificate", "schema.registry.ssl");
    }
    assertThat(requests).isEmpty();
    InProcess.typed(showing + client).expectExit(1);
  }

  private static Path keyStore(Path file) {
    Run.of(
            (System.getProperty("java.home")
                    + "/bin/keytool -J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -dname CN=test"
                    + " -ext SAN=ip:127.0.0.1 -storepass secret -keystore "
                    + file)
                .split(" ", -1))
        .finish()
        .expectExit(0);
    return file;
  }

  /** With a client's store, it serves only that client. */
  private static HttpsServer https(Path own, Path client) throws Exception {
    char[] password = "secret".toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(own.toFile(), password), password);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance((client == null ? own : client).toFile(), password));
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(
        new HttpsConfigurator(tls) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters wanted = tls.getDefaultSSLParameters();
            wanted.setNeedClientAuth(client != null);
            connection.setSSLParameters(wanted);
          }
        });
    return server;
  }

  @Test
  void anIdIsLookedUpInTheContextOfItsTopic() {
    String topic = KeyTopics.load("avro-added-field.jsonl");
    String url = serve(exchange -> answerByContext(exchange, topic));
    String dump =
        Manual.read(KeyTopics.DIRECTORY.resolve("avro-added-field.jsonl"))
            .replace("{\"partition", "{\"topic\":\"" + topic + "\",\"partition");

    assertThat(
            InProcess.findings(
                InProcess.askJson(1, "audit", "-t", topic, "-r", url).at("/topics/0")))
        .contains("lookalike-keys");
    InProcess.typed("audit -n 8 -i - -r " + url, dump).expectExit(1);
    JsonNode nameless = InProcess.json(InProcess.typed(AUDIT + " -r " + url)).at("/topics/0");
    assertThat(nameless.get("verdict").asText()).isEqualTo("inconclusive");
    assertThat(InProcess.message(nameless, "schema-not-found")).contains("in the contexts");
  }

  /**
   * As Confluent's server does: an id is the default context's, unless the subject leads to
   * another.
   */
  private void answerByContext(HttpExchange exchange, String topic) throws IOException {
    String query = String.valueOf(exchange.getRequestURI().getQuery());
    String path = exchange.getRequestURI().getPath();
    if (path.equals("/contexts")) {
      reply(exchange, 200, "[\".\",\".eu\"]");
    } else if (path.matches("/schemas/ids/\\d+")
        && !query.equals("subject=" + topic + "-key")
        && !query.contains(":.eu:")) {
      reply(exchange, 200, "{\"schema\":\"\\\"boolean\\\"\"}");
    } else {
      answer(exchange);
    }
  }

  @Test
  void aReferenceIsFoundInItsSchemasContextThoughSoftDeleted() {
    Map<String, String> replies =
        Map.of(
            "/subjects", "[':.eu:trips-key']",
            "/subjects/:.eu:trips-key/versions", "[1]",
            "/subjects/:.eu:trips-key/versions/1?deleted=true", "{'id':7}",
            "/schemas/ids/7?subject=:.eu:trips-key",
                "{'schema':'{^type^:^record^,^name^:^K^,^fields^:[{^name^:^id^,^type^:^Id^}]}','references':[{'name':'Id','subject':'id','version':1}]}",
            "/subjects/:.eu:id/versions/1?deleted=true",
                "{'schema':'{^type^:^record^,^name^:^Id^,^fields^:[{^name^:^n^,^type^:^long^}]}'}");
    String url =
        serve(
            exchange -> {
              String reply =
                  replies.get(URLDecoder.decode(exchange.getRequestURI().toString(), UTF_8));
              reply(
                  exchange,
                  reply == null ? 404 : 200,
                  reply == null
                      ? "{\"error_code\":40401}"
                      : reply.replace("'", "\"").replace("^", "\\\""));
            });

    assertThat(
            InProcess.typed("locate {\"id\":{\"n\":1}} -n 8 -t trips --format json -r " + url)
                .expectExit(0)
                .out())
        .contains("000000000702");
  }

  @Test
  void aForbiddenSubjectCostsOnlyItsOwnTopic() {
    String forbidden = KeyTopics.load("avro-added-field.jsonl");
    String allowed = SharedBroker.topic("zz-allowed", 8);
    Staging.send(
        1,
        i ->
            new ProducerRecord<>(
                allowed,
                HexFormat.of().parseHex("00000000040c676c6f626578a003"),
                Staging.bytes("v")));
    String url =
        serve(
            exchange -> {
              if (exchange.getRequestURI().toString().contains(forbidden)) {
                reply(exchange, 403, "{\"error_code\":40301}");
              } else {
                answer(exchange);
              }
            });

    JsonNode report =
        InProcess.json(
            InProcess.ask("audit", "-t", forbidden + "|" + allowed, "-r", url, "--format", "json"));

    assertThat(InProcess.message(report.at("/topics/0"), "unreadable")).contains("HTTP 403");
    assertThat(InProcess.findings(report.at("/topics/1"))).doesNotContain("unreadable");
    assertThat(requests).contains("GET /schemas/ids/4 null");
  }

  @Test
  void recordsAreStillDecodedAfterManyMissingIds() {
    String topic = SharedBroker.topic("missing-ids", 1);
    Staging.send(
        71,
        i ->
            new ProducerRecord<>(
                topic,
                Staging.bytes("k"),
                HexFormat.of()
                    .parseHex("00%08x0c676c6f626578a003".formatted(i < 70 ? 1000 + i : 4))));
    String url =
        serve(
            exchange -> {
              if (exchange.getRequestURI().getPath().matches("/schemas/ids/\\d{4}")) {
                reply(exchange, 404, "{\"error_code\":40403}");
              } else {
                answer(exchange);
              }
            });
    String field =
        KeyTopics.parse(KeyTopics.schema(4).get("schema").asText()).at("/fields/0/name").asText();

    JsonNode found =
        InProcess.askJson(
            0, "find", "-t", topic, "--where", "value:/" + field + "=globex", "-r", url);

    assertThat(InProcess.each(found, "records", "offset")).containsExactly("70");
    assertThat(found.get("exhaustive").asBoolean()).isFalse();
  }

  @Test
  void oneRegistrysLoginDoesNotGoToAnother() {
    String flags =
        " -X basic.auth.user.info=ann:hunter2 -X schema.registry.url=" + serve(this::answer);

    Run.Result result = InProcess.typed(AUDIT + flags + " -r " + serve(this::answer));

    assertThat(result.expectExit(2).err()).contains("Nothing was sent").doesNotContain("hunter2");
    assertThat(requests).isEmpty();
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
      // On a connection that stays open, the JDK's server delays each body by 40 ms.
      exchange.getResponseHeaders().add("Connection", "close");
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

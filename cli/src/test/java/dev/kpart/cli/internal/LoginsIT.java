package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.security.auth.SecurityProtocol.SASL_SSL;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Acls;
import dev.kpart.testkit.internal.KeyTopics;
import dev.kpart.testkit.internal.OAuthServer;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The managed services' logins, from the archive, on a broker where only "reader" may read. */
@Tag("slow")
class LoginsIT {
  private static final String OAUTH = "org.apache.kafka.common.security.oauthbearer.OAuthBearer";
  private static final String IAM =
      """
      sasl.mechanism=AWS_MSK_IAM
      sasl.jaas.config=software.amazon.msk.auth.iam.IAMLoginModule required;
      sasl.client.callback.handler.class=software.amazon.msk.auth.iam.IAMClientCallbackHandler
      """;

  private static OAuthServer issuer;
  private static Sandbox sandbox;
  private static String topic;

  @TempDir Path home;

  @BeforeAll
  static void start() {
    issuer = new OAuthServer();
    String listener = "listener.name.sasl_ssl.";
    sandbox =
        Sandbox.builder()
            .secure()
            .property(listener + "sasl.enabled.mechanisms", "OAUTHBEARER,AWS_MSK_IAM")
            .property(
                listener + "aws_msk_iam.sasl.jaas.config", IamCheck.class.getName() + " required;")
            .property(listener + "oauthbearer.sasl.jaas.config", OAUTH + "LoginModule required;")
            .property(
                listener + "oauthbearer.sasl.server.callback.handler.class",
                OAUTH + "ValidatorCallbackHandler")
            .property("sasl.oauthbearer.jwks.endpoint.url", issuer.keysUrl())
            .property("sasl.oauthbearer.expected.audience", "kafka")
            .start();
    Traffic orders = Traffic.on(sandbox, 3, Map.of());
    topic = orders.topic;
    new Acls(sandbox, "reader").allow(ResourceType.TOPIC, topic, AclOperation.READ);
    orders.add(300, java(3)).send();
  }

  @AfterAll
  static void stop() {
    if (issuer != null) {
      issuer.close();
    }
    if (sandbox != null) {
      sandbox.close();
    }
  }

  @Test
  void anOAuthProfileNeedsNothingElse() throws IOException {
    assertThat(audit(oauth(issuer.tokenUrl(), "kafka")).finish().expectExit(0).out())
        .contains("read all 300 records");
  }

  @Test
  void norDoesOneForLibrdkafka() throws IOException {
    String profile =
        """
        sasl.mechanisms=OAUTHBEARER
        sasl.oauthbearer.method=oidc
        sasl.oauthbearer.client.id=reader
        sasl.oauthbearer.client.secret=hunter2
        sasl.oauthbearer.scope=kafka
        sasl.oauthbearer.token.endpoint.url=\
        """
            + issuer.tokenUrl();

    assertThat(audit(profile).finish().expectExit(0).out()).contains("read all 300 records");
  }

  @Test
  void aListOfIssuersThatTheJvmWasGivenStands() throws IOException {
    Run.Result result =
        audit(oauth(issuer.tokenUrl(), "kafka"))
            .env(
                "KPART_OPTS",
                "-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + issuer.keysUrl())
            .finish();

    assertThat(result.expectExit(2).err()).contains("allowed.urls");
  }

  @Test
  void aFailedOAuthLoginSaysWhoRefused() throws IOException {
    assertThat(audit(oauth(issuer.tokenUrl(), "billing")).finish().expectExit(3).err())
        .contains("broker refused the token")
        .doesNotContain("hunter2");

    String down = "http://127.0.0.1:" + SharedRegistry.freePort() + "/token";
    assertThat(
            audit(oauth(down, "kafka") + "\nsasl.login.retry.backoff.max.ms=200")
                .finish()
                .expectExit(3)
                .err())
        .contains("no token (Connection refused)", "sasl.oauthbearer.token.endpoint.url")
        .doesNotContain("hunter2");
  }

  @Test
  void theRegistryGetsOneTokenOfTheIssuers() throws IOException {
    List<String> logins = new CopyOnWriteArrayList<>();
    HttpServer registry =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext(
        "/",
        exchange -> {
          logins.add(exchange.getRequestHeaders().getFirst("Authorization"));
          String path = exchange.getRequestURI().getPath();
          String body =
              path.matches("/schemas/ids/\\d+")
                  ? KeyTopics.schema(Integer.parseInt(path.replaceAll("\\D", ""))).toString()
                  : "[]";
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
          }
        });
    registry.start();
    try {
      InProcess.typed(
              String.join(
                  " -X bearer.auth.",
                  "audit -n 8 -i "
                      + KeyTopics.DIRECTORY.resolve("avro-added-field.jsonl")
                      + " --timeout 2m -r http://127.0.0.1:"
                      + registry.getAddress().getPort(),
                  "credentials.source=OAUTHBEARER",
                  "issuer.endpoint.url=" + issuer.tokenUrl(),
                  "client.id=reader",
                  "client.secret=hunter2",
                  "scope=registry"))
          .expectExit(1);
    } finally {
      registry.stop(0);
    }

    assertThat(logins).hasSizeGreaterThan(1).containsOnly(logins.get(0));
    assertThat(new String(Base64.getUrlDecoder().decode(logins.get(0).split("\\.", -1)[1]), UTF_8))
        .contains(
            "\"sub\":\"reader\"",
            "\"aud\":\"registry\"",
            URI.create(issuer.tokenUrl()).getAuthority());
  }

  @Test
  void mskTakesItsFourProperties() throws IOException {
    assertThat(iam(IamCheck.SECRET).expectExit(0).out()).contains("read all 300 records");
    assertThat(iam("hunter2").expectExit(3).err())
        .contains("Access denied", "IAM")
        .doesNotContain("hunter2");
    assertThat(audit(IAM).finish().expectExit(3).err()).contains("AWS credentials");
  }

  @Test
  void noOtherLoginOpensMsksJars() throws IOException {
    Path loaded = home.resolve("classes.log");

    audit(oauth(issuer.tokenUrl(), "kafka"))
        .env("KPART_OPTS", "-Xlog:class+load:file=" + loaded)
        .finish()
        .expectExit(0);

    assertThat(loaded)
        .content()
        .contains("LoginPlugins ")
        .doesNotContain("LoginPlugins$Jars ", "software.amazon");
  }

  @ParameterizedTest
  @CsvSource({
    "com.google.cloud.hosted.kafka.auth.GcpLoginCallbackHandler,"
        + " com.google.cloud.hosted.kafka:managed-kafka-auth-login-handler",
    "com.azure.spring.cloud.service.implementation.kafka.KafkaOAuth2AuthenticateCallbackHandler,"
        + " com.azure.spring:spring-cloud-azure-service",
    "org.example.AzureLoginHandler, com.azure:azure-identity"
  })
  void aMissingLoginNamesItsArtifactAndWhereItGoes(String handler, String artifact)
      throws IOException {
    Run.Result result =
        audit(oauth(issuer.tokenUrl(), "kafka") + "\nsasl.login.callback.handler.class=" + handler)
            .finish();

    assertThat(result.expectExit(2).err()).contains(handler, artifact, "/logins");
  }

  private Run.Result iam(String secret) throws IOException {
    return audit(IAM)
        .env("AWS_ACCESS_KEY_ID", IamCheck.KEY_ID)
        .env("AWS_SECRET_ACCESS_KEY", secret)
        .finish();
  }

  private static String oauth(String tokenUrl, String scope) {
    return """
    sasl.mechanism=OAUTHBEARER
    sasl.login.callback.handler.class=%sLoginCallbackHandler
    sasl.jaas.config=%sLoginModule required clientId="reader" clientSecret="hunter2" scope="%s";
    sasl.oauthbearer.token.endpoint.url=%s\
    """
        .formatted(OAUTH, OAUTH, scope, tokenUrl);
  }

  /** The AWS SDK is given files that do not exist, so that it reads none of the user's. */
  private Run audit(String login) throws IOException {
    String tls =
        sandbox.clientProperties(SASL_SSL, "reader").entrySet().stream()
            .filter(setting -> !setting.getKey().startsWith("sasl."))
            .map(setting -> setting + "\n")
            .collect(Collectors.joining());
    Files.writeString(
        Files.createDirectories(home.resolve("kpart")).resolve("prod.properties"),
        "bootstrap.servers=" + sandbox.bootstrapServers(SASL_SSL) + "\n" + tls + login);
    return Run.kpart("audit", "--profile", "prod", "-t", topic, "--timeout", "2m")
        .env("XDG_CONFIG_HOME", home.toString())
        .env("AWS_REGION", "eu-west-1")
        .env("AWS_CONFIG_FILE", home.resolve("none").toString())
        .env("AWS_SHARED_CREDENTIALS_FILE", home.resolve("none").toString());
  }
}

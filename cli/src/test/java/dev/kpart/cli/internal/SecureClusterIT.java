package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.audit;
import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.json;
import static dev.kpart.cli.internal.Staging.bytes;
import static dev.kpart.cli.internal.Staging.customers;
import static dev.kpart.testkit.internal.SharedBroker.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.grow.GrowthChecks;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.sandbox.internal.Security;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** TLS, SASL and permissions, on a broker of its own where "reader" has Read on one topic. */
class SecureClusterIT {
  private static final String TOPIC = "orders";

  private static Sandbox sandbox;

  @TempDir Path directory;

  @BeforeAll
  static void start() {
    sandbox = Sandbox.builder().secure().start();
    sandbox.createTopic(TOPIC, 3);
    sandbox.createTopic("orders-listed", 1);
    try (var producer = sandbox.producer()) {
      SharedBroker.send(
          producer,
          customers(0, 300).stream()
              .map(key -> new ProducerRecord<>(TOPIC, bytes(key), bytes("v")))
              .toList());
    }
    Sandbox.get(
        sandbox
            .admin()
            .createAcls(
                List.of(
                    allow(TOPIC, AclOperation.READ), allow("orders-listed", AclOperation.DESCRIBE)))
            .all());
    Await.until(
        "the ACLs apply",
        () -> Sandbox.get(sandbox.admin().describeAcls(AclBindingFilter.ANY).values()).size() == 2);
    try (var producer = sandbox.producer()) {
      SharedBroker.send(
          producer, List.of(new ProducerRecord<>("orders-listed", bytes("k"), bytes("v"))));
    }
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"SSL", "SASL_PLAINTEXT", "SASL_SSL"})
  void connectsThroughACommandConfig(SecurityProtocol protocol) {
    Run.Result answer =
        run(
            protocol,
            sandbox.clientProperties(protocol, "reader"),
            "audit",
            "-t",
            TOPIC,
            "--format",
            "json");
    assertThat(json(answer.expectExit(0)).at("/topics/0/records").asInt()).isEqualTo(300);
  }

  @Test
  void readAloneIsEnoughAndTheRestIsSkippedWithANote() {
    JsonNode audit =
        json(as(
                    "reader",
                    "audit",
                    "-t",
                    TOPIC,
                    "--group",
                    "billing",
                    "--all-groups",
                    "--format",
                    "json")
                .expectExit(0))
            .at("/topics/0");
    assertThat(audit.get("verdict").asText()).isEqualTo("ok");
    assertThat(findings(audit)).contains("configs-skipped", "group-skipped", "no-groups");
    as("reader", "find", "cust-00004", "-t", TOPIC).expectExit(0);
    as("reader", "copartition", TOPIC, TOPIC).expectExit(0);
    as("reader", "skew", "-t", TOPIC).expectExit(0);
    as("reader", "grow", "-t", TOPIC, "--to", "6").expectExit(0);
    as("reader", "locate", "k", "-t", "orders-listed").expectExit(0);
  }

  @Test
  void theChecksOfAGrowthSkipWhatThePrincipalMayNotSee() {
    SecurityProtocol sasl = SecurityProtocol.SASL_PLAINTEXT;
    try (Connection limited =
        Connection.open(
            sandbox.bootstrapServers(sasl),
            sandbox.clientProperties(sasl, "reader"),
            Duration.ofMinutes(1))) {
      assertThat(GrowthChecks.run(limited, "orders-listed"))
          .extracting(Finding::code)
          .containsExactly("no-groups", "producers-keep-old-count", "producers-skipped");
    }
  }

  @Test
  void aCheckNeverCountsAForbiddenTopicAsClean() {
    String baseline = directory.resolve("baseline.json").toString();
    as("reader", "check", "--save-baseline", baseline).expectExit(3);

    JsonNode report =
        json(as("reader", "check", "--baseline", baseline, "--format", "json").expectExit(3));

    assertThat(report.get("verdict").asText()).isEqualTo("inconclusive");
    assertThat(each(report, "topics", "verdict")).containsExactly("inconclusive", "ok");
    assertThat(report.at("/topics/0/findings/0/message").asText()).contains("permission denied");
    as("reader", "check", "--exclude", "orders-listed").expectExit(0);
  }

  @Test
  void aForbiddenTopicDoesNotStopTheOthers() {
    JsonNode report =
        json(as("reader", "audit", "-t", "orders.*", "--format", "json").expectExit(3));
    assertThat(each(report, "topics", "records")).containsExactlyInAnyOrder("300", "0");
    assertThat(report.toString()).contains("permission denied");
    assertThat(as("nobody", "audit", "-t", TOPIC).expectExit(3).err())
        .contains("permission denied", "Read");
  }

  /** Each waits for an answer before it probes the port, so they run side by side. */
  @Test
  void namesTheProtocolThatThePortWants() {
    Map.of(
            "expects TLS", mismatched(SecurityProtocol.PLAINTEXT, SecurityProtocol.SSL),
            "expects SASL", mismatched(SecurityProtocol.PLAINTEXT, SecurityProtocol.SASL_PLAINTEXT),
            "does not use TLS", mismatched(SecurityProtocol.SSL, SecurityProtocol.PLAINTEXT),
            "does not use SASL",
                mismatched(SecurityProtocol.SASL_PLAINTEXT, SecurityProtocol.PLAINTEXT))
        .forEach(
            (expected, answer) ->
                assertThat(answer.join().expectExit(3).err())
                    .contains(expected, "security.protocol")
                    .hasLineCount(1));
  }

  private CompletableFuture<Run.Result> mismatched(SecurityProtocol client, SecurityProtocol port) {
    return InProcess.inParallel(
        () -> run(port, sandbox.clientProperties(client, "reader"), "audit", "-t", TOPIC));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "3 | sasl.jaas.config | MODULE required username=\"reader\" password=\"hunter2\"; | user"
            + " name and password",
        "2 | sasl.jaas.config | MODULE required username=\"reader\" password=x hunter2; |"
            + " sasl.jaas.config",
        "2 | sasl.jaas.config | MODULE required username=\"reader\" password=\"hunter2\" |"
            + " sasl.jaas.config",
        "2 | sasl.jaas.config | MODULE hunter2; | sasl.jaas.config",
        "2 | sasl.jaas.config | hunter2 required; | sasl.jaas.config",
        "2 | sasl.mechanism | SCRAM-SHA-256 | sasl.mechanism=PLAIN",
        "2 | ssl.truststore.password | hunter2 | trust store",
        "2 | ssl.truststore.location | no-such.p12 | no-such.p12"
      })
  void aWrongPropertyIsNamedAndNoSecretIs(int exit, String name, String value, String expected) {
    Map<String, String> properties = sandbox.clientProperties(SecurityProtocol.SASL_SSL, "reader");
    properties.put(
        name, value.replace("MODULE", "org.apache.kafka.common.security.plain.PlainLoginModule"));
    Run.Result answer = run(SecurityProtocol.SASL_SSL, properties, "audit", "-t", TOPIC);
    assertThat(answer.expectExit(exit).err())
        .contains(expected)
        .doesNotContain("hunter2")
        .hasLineCount(1);
  }

  @Test
  void aMechanismThatTheBrokerLacksIsAnsweredWithThoseItHas() {
    Map<String, String> properties = sandbox.clientProperties(SecurityProtocol.SASL_SSL, "reader");
    properties.put("sasl.mechanism", "SCRAM-SHA-256");
    properties.compute(
        "sasl.jaas.config", (name, jaas) -> jaas.replace("plain.Plain", "scram.Scram"));
    Run.Result answer = run(SecurityProtocol.SASL_SSL, properties, "audit", "-t", TOPIC);
    assertThat(answer.expectExit(3).err()).contains("[PLAIN]", "sasl.mechanism");
  }

  @Test
  void aLoginModuleThatKpartLacksIsNamed() {
    Map<String, String> properties = sandbox.clientProperties(SecurityProtocol.SASL_SSL, "reader");
    properties.put("sasl.jaas.config", "org.example.VaultLoginModule required token=\"hunter2\";");

    Run.Result answer = run(SecurityProtocol.SASL_SSL, properties, "audit", "-t", TOPIC);

    assertThat(answer.expectExit(2).err())
        .contains("org.example.VaultLoginModule", "logins")
        .doesNotContain("hunter2");
  }

  @Test
  void anUntrustedCertificateIsNamed() {
    Run.Result answer =
        run(SecurityProtocol.SSL, Map.of("security.protocol", "SSL"), "audit", "-t", TOPIC);
    assertThat(answer.expectExit(3).err()).contains("not trusted", "ssl.truststore.location");
  }

  private Run.Result as(String user, String... args) {
    return run(
        SecurityProtocol.SASL_PLAINTEXT,
        sandbox.clientProperties(SecurityProtocol.SASL_PLAINTEXT, user),
        args);
  }

  /** The file is saved as Windows does it, with a byte-order mark and CRLF. */
  private Run.Result run(SecurityProtocol port, Map<String, String> properties, String... args) {
    StringBuilder text = new StringBuilder("\ufeff");
    properties.forEach((name, value) -> text.append(name + "=" + value + "\r\n"));
    Path file;
    try {
      file = Files.writeString(Files.createTempFile(directory, "client", ".properties"), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> line = new ArrayList<>(List.of(args));
    line.addAll(
        List.of(
            "-b",
            sandbox.bootstrapServers(port),
            "--command-config",
            file.toString(),
            "--timeout",
            "1m"));
    Run.Result answer = InProcess.run(line);
    assertThat(answer.out() + answer.err()).doesNotContain(Security.PASSWORD);
    return answer;
  }

  private static AclBinding allow(String topic, AclOperation operation) {
    return new AclBinding(
        new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
        new AccessControlEntry("User:reader", "*", operation, AclPermissionType.ALLOW));
  }
}

package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.sandbox.internal.Security;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that the real kcat connects with must let kpart into the same TLS and SASL listeners. */
class KcatPropertiesIT {
  private static final String TOPIC = "orders";
  private static final String AWKWARD_PASSWORD = "a\\t\"b\\u #c=d;e";
  @TempDir private static Path directory;
  private static Sandbox sandbox;

  @BeforeAll
  static void start() throws Exception {
    Programs.require("kcat");
    Programs.require("openssl");
    openssl(
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=client -keyout client.key -out client.pem");
    openssl("rsa -traditional -in client.key -out traditional.key");
    openssl("pkcs8 -topk8 -in client.key -passout pass:hunter2 -out encrypted.key");
    openssl(
        "pkcs12 -export -in client.pem -inkey client.key -passout pass:hunter2 -out client.p12");
    sandbox =
        Sandbox.builder()
            .secure()
            .property("listener.name.ssl.ssl.client.auth", "required")
            .property("ssl.truststore.type", "PEM")
            .property("ssl.truststore.location", directory.resolve("client.pem").toString())
            .property("listener.name.sasl_ssl.sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512")
            .property(
                "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
                ScramLoginModule.class.getName() + " required;")
            .property(
                "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                PlainLoginModule.class.getName()
                    + " required user_reader='"
                    + AWKWARD_PASSWORD.replace("\\", "\\\\")
                    + "';")
            .property("super.users", "User:ANONYMOUS;User:reader;User:CN=client")
            .start();
    sandbox.createTopic(TOPIC, 7);
    Sandbox.get(
        sandbox
            .admin()
            .alterUserScramCredentials(
                List.of(
                    new UserScramCredentialUpsertion(
                        "reader",
                        new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096),
                        AWKWARD_PASSWORD)))
            .all());
    String store =
        sandbox.clientProperties(SecurityProtocol.SSL, "").get("ssl.truststore.location");
    Files.createDirectory(directory.resolve("authorities"));
    openssl(
        "pkcs12 -nokeys -passin pass:"
            + Security.PASSWORD
            + " -out authorities/ca.pem -in "
            + store);
    openssl("rehash authorities");
  }

  @AfterAll
  static void stop() {
    if (sandbox != null) {
      sandbox.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SASL_PLAINTEXT | sasl.mechanisms=PLAIN sasl.username=reader sasl.password=AWKWARD",
        "SASL_SSL | sasl.mechanism=PLAIN sasl.username=reader sasl.password=PASSWORD"
            + " ssl.ca.location=DIR/authorities",
        "SSL | TRUST CERTIFICATE ssl.key.location=DIR/client.key ssl.key.password=unneeded",
        "SSL | TRUST CERTIFICATE ssl.key.location=DIR/encrypted.key ssl.key.password=hunter2",
        "SSL | TRUST ssl.keystore.location=DIR/client.p12 ssl.keystore.password=hunter2"
            + " ssl.endpoint.identification.algorithm=none"
      })
  void connectsWhereKcatDoes(SecurityProtocol protocol, String settings) throws IOException {
    Path file =
        file(protocol, settings + " auto.offset.reset=smallest socket.keepalive.enable=true");

    assertThat(
            Run.of("kcat", "-F", file.toString(), "-L", "-m", "120", "-t", TOPIC)
                .finish()
                .expectExit(0)
                .out())
        .contains("with 7 partitions");
    Run.Result result = locate(file).expectExit(0);
    assertThat(InProcess.json(result).at("/placements/0/partitions").asInt()).isEqualTo(7);
    assertThat(result.err()).doesNotContain("WARN");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0 | SASL_SSL | LOGIN TRUST ssl.cipher.suites=HIGH:!aNULL ssl.curves.list=X25519 |"
            + " ssl.cipher.suites and ssl.curves.list",
        "3 | SASL_SSL | LOGIN enable.ssl.certificate.verification=false | certificate is always"
            + " checked",
        "3 | SASL_SSL | LOGIN TRUST sasl.password=hunter2 | sasl.username and sasl.password",
        "2 | SASL_SSL | sasl.username=reader sasl.password=hunter2 | set sasl.mechanisms",
        "2 | SASL_SSL | sasl.mechanisms=PLAIN sasl.username=reader | lacks sasl.password",
        "2 | SSL | ssl.ca.location=DIR/missing.pem | missing.pem, which ssl.ca.location names",
        "2 | SSL | ssl.ca.location=DIR/client.p12 | ssl.ca.location holds no certificate",
        "2 | SSL | TRUST CERTIFICATE | needs both",
        "2 | SASL_SSL | LOGIN sasl.username=\"reader\" | sasl.username is in quotes",
        "2 | SSL | TRUST CERTIFICATE ssl.key.location=DIR/traditional.key | openssl pkcs8 -topk8",
        "2 | SSL | TRUST CERTIFICATE ssl.key.location=DIR/encrypted.key ssl.key.password=hunter2x |"
            + " ssl.key.password"
      })
  void namesWhatIsWrongOrCannotBeCarriedOver(
      int exit, SecurityProtocol protocol, String settings, String expected) throws IOException {
    assertThat(locate(file(protocol, settings)).expectExit(exit).err().replaceAll("\\s+", " "))
        .contains(expected);
  }

  /** Debian's kcat cannot log in to this broker with SCRAM, so it is no witness here. */
  @Test
  void logsInWithScram() throws IOException {
    locate(
            file(
                SecurityProtocol.SASL_SSL,
                "sasl.mechanisms=SCRAM-SHA-512 sasl.username=reader sasl.password=AWKWARD TRUST"))
        .expectExit(0);
  }

  @Test
  void aSinglePropertyReplacesTheFilesInEitherClientsTerms() throws IOException {
    Path wrong = file(SecurityProtocol.SASL_SSL, "LOGIN TRUST sasl.password=hunter2");
    locate(wrong, "-X", "sasl.password=" + Security.PASSWORD).expectExit(0);
    locate(wrong, "-X", "sasl.jaas.config=" + Security.jaas("reader", Security.PASSWORD))
        .expectExit(0);

    Files.writeString(
        wrong,
        "\nsasl.jaas.config=" + Security.jaas("reader", "hunter2"),
        StandardOpenOption.APPEND);
    locate(wrong, "-X", "sasl.username=reader", "-X", "sasl.password=" + Security.PASSWORD)
        .expectExit(0);
  }

  /** The settings have spaces between them, and capitals for what recurs. */
  private static Path file(SecurityProtocol protocol, String settings) throws IOException {
    String lines =
        settings
            .replace("LOGIN", "sasl.mechanisms=PLAIN sasl.username=reader sasl.password=PASSWORD")
            .replace("TRUST", "ssl.ca.location=DIR/authorities/ca.pem")
            .replace("CERTIFICATE", "ssl.certificate.location=DIR/client.pem")
            .replace(" ", " \r\n")
            .replace("PASSWORD", Security.PASSWORD)
            .replace("AWKWARD", AWKWARD_PASSWORD)
            .replace("DIR", directory.toString());
    return Files.writeString(
        directory.resolve("kcat.conf"),
        "# C:\\users\\kcat.conf\nmetadata.broker.list=%s\nsecurity.protocol=%s\n%s\n"
            .formatted(
                sandbox.bootstrapServers(protocol), protocol.name.toLowerCase(Locale.ROOT), lines));
  }

  private static Run.Result locate(Path file, String... flags) {
    List<String> line =
        new ArrayList<>(List.of("locate", "k", "-t", TOPIC, "--format", "json", "--timeout", "2m"));
    line.addAll(List.of("--command-config", file.toString()));
    line.addAll(List.of(flags));
    Run.Result result = InProcess.run(line);
    assertThat(result.out() + result.err()).doesNotContain(Security.PASSWORD, "hunter2", "MII");
    return result;
  }

  private static void openssl(String arguments) {
    Run.of(("openssl " + arguments).split(" ", -1)).in(directory).finish().expectExit(0);
  }
}
